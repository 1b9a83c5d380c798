const args = process.argv.slice(2);
const name = args.find((arg) => !arg.startsWith("--")) ?? "world";
const greeting = `${args.includes("--formal") ? "Good day" : "Hello"}, ${name}!`;
console.log(greeting);
