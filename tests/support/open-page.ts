// `open-page FOLDER PAGE` prints the result of a page, such as `index.html?port=80`, in that folder.

import { launch, resultOf, serve } from "./browser.js";

const [folder = ".", page = "index.html"] = process.argv.slice(2);
const browser = await launch();
try {
  console.log(await resultOf(await browser.newPage(), (await serve(folder)) + page));
} finally {
  await browser.close();
}
