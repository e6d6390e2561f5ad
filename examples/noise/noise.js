// Renders fractal noise with the npm package simplex-noise, unchanged.

import { createNoise2D } from "simplex-noise";

const OCTAVES = 5;

function seededRandom(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

/**
 * Fills a grey image with clouds.
 * @param {Uint8ClampedArray} pixels Row after row.
 * @param {number} width
 * @param {number} seed A positive integer.
 * @returns {void}
 */
export function renderClouds(pixels, width, seed) {
  const noise = createNoise2D(seededRandom(seed));
  for (let i = 0; i < pixels.length; i++) {
    const x = (i % width) / width;
    const y = Math.floor(i / width) / width;
    let level = 0;
    for (let octave = 1; octave <= OCTAVES; octave++) {
      const frequency = 1 << octave;
      level += noise(x * frequency, y * frequency) / frequency;
    }
    pixels[i] = 128 + 127 * level;
  }
}
