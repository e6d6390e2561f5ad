// Partitions, merges and swaps whose branch is flattened: with holes, NaN, fractions, and indices past either end.
function partition(items, start, pivot) {
  let boundary = start;
  for (let j = 0, count = items.length; j < count; j++) {
    if (items[j] < pivot) {
      const saved = items[boundary];
      items[boundary++] = items[j];
      items[j] = saved;
    }
  }
  return boundary;
}

function bubble(items) {
  for (let j = 0; j + 1 < items.length; j++) if (items[j] > items[j + 1]) [items[j], items[j + 1]] = [items[j + 1], items[j]];
  return items;
}

function merge(left, right, merged) {
  let i = 0, j = 0, k = 0;
  while (i < left.length && j < right.length) {
    if (left[i] <= right[j]) merged[k++] = left[i++];
    else merged[k++] = right[j++];
  }
  return `${i} ${j} ${merged.join()}`;
}

function describe(items) {
  let text = "";
  for (let i = 0; i < items.length; i++) text += i in items ? `${Object.is(items[i], -0) ? "-0" : items[i]} ` : "hole ";
  return text;
}

for (const start of [0, 2, 5, 6, -1]) {
  const integers = [5, 1, 7, , 2, 9], bytes = new Int8Array([5, -1, 7, 0, 2, 9]);
  console.log(`${partition(integers, start, 6)} ${describe(integers)}${partition(bytes, start, start + 3)} ${describe(bytes)}`);
  const doubles = [start + 0.5, -0, 0, NaN, 3, , -Infinity, 1, start];
  console.log(describe(bubble(doubles)) + describe(bubble([3, start, 2 ** 50, 1, start / 2, 0])));
  const left = new Float64Array([-0, 1, start, NaN, 8]), right = new Float64Array([0, 2, 3, 9]);
  console.log(`${merge(left, right, new Float64Array(start + 3))} ${merge(left, right, left)}`);
  console.log(describe([Math.max(start, NaN), Math.max(-0, start * 0), Math.max(start / -0, -0), Math.max(0 * start, -0)]));
}
