import { chromium } from 'playwright-core';
import { findProgram } from '../../scripts/lib/run.js';
import { skipUnless } from './needs.js';

const executablePath =
  process.env.CHROMIUM || findProgram('chromium', 'chromium-browser', 'google-chrome');

export const skipWithoutChromium = () =>
  skipUnless(executablePath, 'Chromium is not on PATH, and CHROMIUM does not name it');

/** Starts the system's Chromium, headless, and gives Playwright's Browser. */
export const launchChromium = (args = []) =>
  chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic', ...args] });
