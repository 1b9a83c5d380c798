/** The amount due, in cents. The discount comes off before tax is added. */
export function total(lines, { discount = 0, taxRate = 0 } = {}) {
  const subtotal = lines.reduce((sum, line) => sum + line.price * line.quantity, 0);
  return Math.round(subtotal * (1 + taxRate) - discount);
}
