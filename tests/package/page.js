import assert from 'node:assert/strict';

/** Opens a page of app/ and gives what it reports. The page may log no error or warning. */
export async function readReport(browser, url) {
  const page = await browser.newPage();
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('console', (message) => {
    if (['error', 'warning'].includes(message.type())) complaints.push(message.text());
  });
  try {
    await page.goto(url);
    return JSON.parse(await page.locator('output:not(:empty)').textContent());
  } finally {
    await page.close();
    assert.deepEqual(complaints, []);
  }
}
