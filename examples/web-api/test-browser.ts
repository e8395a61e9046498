// The browser's part of test.rs. Its argument is the server's URL.

import { launch } from "../../tests/support/browser.js";

const browser = await launch();
const page = await browser.newPage();
page.setDefaultTimeout(120_000);
await page.goto(process.argv[2]!);
await page.getByText("Please log in").waitFor();
await page.getByLabel("Name").fill("Ann");
await page.getByRole("button", { name: "Log in" }).click();
await page.getByText("Welcome, Ann").waitFor();
await page.getByLabel("Message").fill("hello");
await page.getByRole("button", { name: "Say" }).click();
console.log(await page.getByText("Ann: ").textContent());
await browser.close();
