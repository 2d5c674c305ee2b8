import { filmAstronaut, launchChromium, openPage } from '../support/browser';
import { FACES, HOPPER, ROOT, scratchFolder } from '../support/files';
import { startVite } from '../support/vite';

const scratch = scratchFolder();
const browser = await launchChromium(filmAstronaut(scratch('camera.y4m')));
afterAll(() => browser.close());

const reading = (page, name) => page.locator(`dt:text-is("${name}") + dd`).textContent();

test('the demo tracks a head with each method, takes a photo, and fits a phone', async () => {
  const site = await startVite(`${ROOT}demo`);
  try {
    const { page, errors } = await openPage(browser, site.url, {
      permissions: ['camera'],
      viewport: { width: 360, height: 740 },
    });
    expect(await reading(page, 'yaw')).toMatch(/\d°$/);

    await page.click('#camera');
    await reading(page, 'tracking');
    expect([await reading(page, 'faces'), await reading(page, 'pitch')]).toEqual(['1', expect.stringMatching(/\d°$/)]);
    for (const method of ['patch-forest', 'segmentation']) {
      await page.check(`[value=${method}]`);
      expect(await reading(page, method)).toMatch(/\d ms$/);
      await page.locator('dt:text-is("yaw") + dd', { hasText: /\d°$/ }).waitFor();
      await page.waitForFunction(() => document.querySelectorAll('#bars div').length === 13);
    }

    await page.setInputFiles('#file', HOPPER);
    await reading(page, 'detection and pose');
    expect([await reading(page, 'faces'), await page.textContent('#camera')]).toEqual(['1', 'Start camera']);
    await page.setInputFiles('#file', FACES);
    await page.getByText('cannot decode').waitFor();

    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
    expect(errors).toEqual([]);
    await page.close();
  } finally {
    site.close();
  }
});

test('the three.js example follows the head', async () => {
  const site = await startVite(`${ROOT}examples/three`);
  try {
    const { page, errors } = await openPage(browser, site.url, { permissions: ['camera'] });
    await page.getByText(/^yaw/).waitFor();
    await page.click('button');
    await page.getByText(/^yaw -?[0-3]°/).waitFor();
    expect(errors).toEqual([]);
  } finally {
    site.close();
  }
});
