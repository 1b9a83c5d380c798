// What a browser gets when the fence stops it: how to get in, or the data if only the page's key was missing.
import { brand } from "../shared/controls.js";
import { h } from "../shared/dom.js";
import { translator } from "../shared/i18n.js";
import { fetchFromServer, ServerError, startPage } from "../shared/page.js";

const signInText = translator({
  title: ["This page needs your token", "此页面需要令牌"],
  how: [
    "Open the link that the server printed when it started, or paste the token here. It is FOREGONE_TOKEN if that is set, and otherwise in this file:",
    "请打开服务器启动时输出的链接，或在此粘贴令牌。若设置了 FOREGONE_TOKEN，令牌即为其值；否则保存在此文件中：",
  ],
  token: ["Token", "令牌"],
  enter: ["Open", "打开"],
  wrong: ["That is not this server's token.", "这不是此服务器的令牌。"],
  again: ["Came by a link on another site? Try again.", "从其他网站的链接进入？请重试。"],
});

/** The text or the error at this address, if the key passes the fence. The address bar cannot send the key. */
async function dataAtAddress() {
  try {
    const response = await fetchFromServer(location.href);
    return response.headers.get("content-type")?.match(/^(application\/json|text\/plain)/) ? await response.text() : null;
  } catch (error) {
    return error instanceof ServerError && ![401, 403].includes(error.status) ? `${error.status}: ${error.message}` : null;
  }
}

startPage();
const data = await dataAtAddress();
const address = new URL(location.href);
const refused = address.searchParams.has("token");
address.searchParams.delete("token");
if (refused) history.replaceState(null, "", address);
const field = { name: "token", type: "password", required: true, autofocus: true, autocomplete: "off" };
document.body.append(
  data !== null ? h("pre.data", {}, data) : h("main.card.sign-in", {},
    brand(),
    h("h1", {}, signInText("title")),
    h("p", {}, signInText("how")),
    h("pre", {}, "${FOREGONE_HOME:-~/.foregone}/token"),
    h("form", {},
      ...[...address.searchParams].map(([name, value]) => h("input", { type: "hidden", name, value })),
      h("input", { ...field, "aria-label": signInText("token"), placeholder: signInText("token") }),
      h("button.primary", {}, signInText("enter"))),
    refused ? h("p.refused", { role: "alert" }, signInText("wrong")) : h("a", { href: location.href }, signInText("again"))),
);
