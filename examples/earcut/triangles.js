// Exposes the npm package earcut, unchanged.

import earcut from "earcut";

/**
 * Cuts a polygon into triangles.
 * @param {Readonly<Float64Array>} coordinates The x and y of each vertex: the outline's, then each hole's.
 * @param {Readonly<Uint32Array>} holes The first vertex of each hole.
 * @returns {Uint32Array} Three vertices for each triangle.
 */
export function triangulate(coordinates, holes) {
  return new Uint32Array(earcut(coordinates, holes));
}
