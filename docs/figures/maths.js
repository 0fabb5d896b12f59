// The arithmetic behind the figures. Rows of X are arrays.

export const sum = (values) => values.reduce((a, b) => a + b, 0);
export const mean = (values) => sum(values) / values.length;
export const dot = (a, b) => sum(a.map((value, i) => value * b[i]));
export const transpose = (X) => X[0].map((_, j) => X.map((row) => row[j]));
export const range = (count, from = 0, to = count - 1) =>
  Array.from({ length: count }, (_, i) => from + ((to - from) * i) / (count - 1));

export const centred = (values) => values.map((value) => value - mean(values));
export function standardised(values) {
  const offsets = centred(values);
  return offsets.map((offset) => offset / Math.sqrt(dot(offsets, offsets) / values.length));
}

export const errors = (X, y, w) => X.map((row, i) => dot(row, w) - y[i]);
export const mse = (X, y, w) => mean(errors(X, y, w).map((error) => error ** 2));

/** By Gram-Schmidt, which keeps the digits that a polynomial needs. */
export function leastSquares(X, y) {
  const columns = [...transpose(X), y];
  const R = X[0].map((_, j) => {
    const length = Math.hypot(...columns[j]);
    const unit = columns[j].map((value) => value / length);
    return columns.map((column, k) => {
      const along = k < j ? 0 : dot(unit, column);
      columns[k] = column.map((value, i) => value - along * unit[i]);
      return along;
    });
  });
  const w = R.map(() => 0);
  for (let j = w.length - 1; j >= 0; j--) w[j] = (R[j].at(-1) - dot(w, R[j])) / R[j][j];
  return w;
}

/** [intercept, slope] */
export const fitLine = (x, y) => leastSquares(x.map((value) => [1, value]), y);

/** For two weights: the points where the MSE is `excess` above its least value. */
export function contour(X, best, excess) {
  const [u, v] = transpose(X);
  const [a, b, c] = [dot(u, u), dot(u, v), dot(v, v)].map((total) => total / X.length);
  return range(97, 0, 2 * Math.PI).map((angle) => {
    const second = Math.sqrt(excess / (c - (b * b) / a)) * Math.sin(angle);
    return [best[0] + Math.sqrt(excess / a) * Math.cos(angle) - (b / a) * second, best[1] + second];
  });
}
