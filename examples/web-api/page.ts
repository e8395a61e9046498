import { ClientMsg, NetClient, Said, Say, ServerMsg } from "./generated/index.js";

function show(textContent: string): void {
  document.querySelector("ul")!.append(Object.assign(document.createElement("li"), { textContent }));
}

function onSubmit(id: string, handle: (text: string) => unknown): void {
  const form = document.querySelector<HTMLFormElement>(`#${id}`)!;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    handle(form.querySelector("input")!.value);
  });
}

const client = new NetClient(ServerMsg, ClientMsg);
client.on(Said, ({ name, text }) => show(`${name}: ${text}`));
client.onDisconnected((reason) => show(reason === "Refused" ? "Please log in" : reason));

// The browser sends the cookie with the WebSocket's request, so the client needs no code for it.
function connect(): void {
  void client.close();
  client.connect(`${location.origin.replace("http", "ws")}/play`);
}

onSubmit("login", async (name) => {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(name) };
  const greeting = (await (await fetch("/login", request)).json()) as string;
  connect();
  show(greeting);
});
onSubmit("chat", (text) => client.send(Say, { text }));
connect();
