// A typed interface to an npm package. `jsvm fuzzy.ts --emit wheel` makes it a Python module.
import levenshtein from "js-levenshtein";

export interface Match {
  word: string;
  distance: number;
}

/** The candidates nearest to `word`, nearest first. */
export function suggest(word: string, candidates: string[], limit: number = 3): Match[] {
  return candidates
    .map((candidate) => ({ word: candidate, distance: levenshtein(word, candidate) }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, limit);
}
