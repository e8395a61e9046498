// The browser's part of test.rs. Its arguments are the page's folder and the server's URLs. One page joins through
// each URL and says hello. When the C# client has said goodbye, it prints what each page shows.

import { launch, serve } from "../../tests/support/browser.js";

const [folder, ...servers] = process.argv.slice(2);
const site = await serve(folder!);
const browser = await launch();
const context = await browser.newContext();
context.setDefaultTimeout(120_000);

for (const server of servers) {
  const page = await context.newPage();
  await page.goto(`${site}index.html?server=${server}`);
  await page.getByRole("textbox").fill("hello from Chromium");
  await page.keyboard.press("Enter");
  await page.getByText("welcome over").waitFor();
}
for (const page of context.pages()) {
  await page.getByText("再见").waitFor();
  console.log((await page.getByRole("listitem").allTextContents()).join(", "));
}
await browser.close();
