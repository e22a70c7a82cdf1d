// A rounded box under a Gaussian blur: integrated exactly along each row, and summed over a few rows.
// The parameters are the box's and the quad's sizes, the radii, and the blur's deviation with the number of rows.

// Abramowitz and Stegun's formula 7.1.27, without the cubic term that Bevy leaves out.
fn error_function(x: vec2f) -> vec2f {
    let a = abs(x);
    let base = 1.0 + a * (0.278393 + a * (0.230389 + a * a * 0.078108));
    let squared = base * base;
    return sign(x) * (1.0 - 1.0 / (squared * squared));
}

const SQRT_TAU = 2.5066283;
// In deviations.
const BLUR_REACH = 3.0;

fn material(surface: Surface) -> vec4f {
    let sizes = parameter(0u);
    let half_size = sizes.xy / 2.0;
    let point = (surface.uv - 0.5) * sizes.zw;
    let radius = nearest_radius(point, parameter(1u));
    let blur = parameter(2u).xy;
    let deviation = blur.x;
    let rows = blur.y;

    let span = clamp(vec2f(-BLUR_REACH, BLUR_REACH) * deviation, vec2f(point.y - half_size.y), vec2f(point.y + half_size.y));
    let row_height = (span.y - span.x) / rows;
    var sum = 0.0;
    for (var row = 0.5; row < rows; row += 1.0) {
        let offset = span.x + row * row_height;
        let into_corner = max(abs(point.y - offset) - (half_size.y - radius), 0.0);
        let half_width = half_size.x - radius + sqrt(max(radius * radius - into_corner * into_corner, 0.0));
        let ends = error_function((point.x + vec2f(-half_width, half_width)) * sqrt(0.5) / deviation);
        sum += (ends.y - ends.x) / 2.0 * exp(-offset * offset / (2.0 * deviation * deviation));
    }
    return vec4f(surface.color.rgb, surface.color.a * sum * row_height / (SQRT_TAU * deviation));
}
