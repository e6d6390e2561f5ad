// Fields that hold fractions but are set late, or never: missing, undefined and NaN must stay apart.
function Body(x) { this.x = x; }
function Ball(x, radius) {
  Body.call(this, x);
  if (radius !== null) this.radius = radius;
}
Ball.prototype = Object.create(Body.prototype);
const radii = [0.5, null, undefined, NaN, -0];
for (let i = 0; i < radii.length; i++) {
  const ball = new Ball(i / 4, radii[i] === null ? null : radii[i] === undefined ? undefined : +radii[i]);
  console.log(ball.x, ball.radius, ball.radius === undefined, "radius" in ball, ball.radius + 1, ball.radius ?? "none");
  ball.speed = ball.radius * 2;
  console.log(ball.speed, ball.speed === undefined, Object.hasOwn(ball, "radius"));
}
