// Integrates the Lorenz system by the Runge-Kutta method, with states held as arrays.
const derive = ([x, y, z]) => [10 * (y - x), x * (28 - z) - y, x * y - (8 / 3) * z];
const advance = (state, slope, time) => state.map((value, i) => value + slope[i] * time);

function step(state, time) {
  const first = derive(state);
  const second = derive(advance(state, first, time / 2));
  const third = derive(advance(state, second, time / 2));
  const fourth = derive(advance(state, third, time));
  return state.map((value, i) => value + (time / 6) * (first[i] + 2 * second[i] + 2 * third[i] + fourth[i]));
}

export function run(n) {
  let state = [1, 1, 1], crossingCount = 0;
  for (let i = 0; i < 2000 * n; i++) {
    const next = step(state, 0.005);
    if (Math.sign(next[0]) !== Math.sign(state[0])) crossingCount++;
    state = next;
  }
  return crossingCount + state[2];
}
