// The steps of filters, as `emberlay::list::Step` defines them. Each is a quad over its layer's place in a sheet.
// `el_custom_kernel` comes from `plain_step.wgsl` or `custom_filter.wgsl`.

// Whether each of the pipeline's steps only resamples, as those of a blur do.
override EL_ONLY_RESAMPLES = false;

// A step's base. Its input is `el_bound`.
@group(1) @binding(2) var el_base: texture_2d<f32>;

// All that resampling needs is here, so that its pixels read nothing but their input.
struct ElStepVaryings {
    @builtin(position) clip_position: vec4f,
    // The position in the input's texels, and in the step's own pixels.
    @location(0) texel_and_pixel: vec4f,
    // Two from the `ElStepInput`, and then the `ElStep`'s numbers and address.
    @location(1) @interpolate(flat, either) size_and_fading: vec3f,
    @location(2) @interpolate(flat, either) uv_from_texel: vec4f,
    @location(3) @interpolate(flat, either) numbers: vec4f,
    @location(4) @interpolate(flat, either) address: u32,
}

@vertex
fn el_step_vertex(@builtin(vertex_index) vertex: u32) -> ElStepVaryings {
    let address = el_call_call_header(0u).steps + vertex / EL_VERTICES_PER_QUAD * (EL_STEP_TEXELS + 2u * EL_STEP_INPUT_TEXELS);
    let own = el_read_step(address);
    let reading = el_read_step_input(address + EL_STEP_TEXELS);
    let corner = vec2f((vec2u(EL_RIGHT_CORNERS, EL_BOTTOM_CORNERS) >> vec2u(vertex % EL_VERTICES_PER_QUAD)) & vec2u(1u));
    let pixel = corner * own.size;
    return ElStepVaryings(
        el_clip_position(mix(own.place.xy, own.place.zw, corner)),
        vec4f(el_scaled(reading.texel_from_pixel, pixel), pixel),
        vec3f(reading.size, reading.fading),
        reading.uv_from_texel,
        own.numbers,
        address,
    );
}

// `transform` is a scale and then an offset.
fn el_scaled(transform: vec4f, point: vec2f) -> vec2f {
    return point * transform.xy + transform.zw;
}

// The coordinates and the weight of a bilinear reading. No texel beyond the layer is read, so a sheet needs no gutters.
fn el_reading(size_and_fading: vec3f, uv_from_texel: vec4f, texel: vec2f) -> vec3f {
    let near = clamp(texel, vec2f(0.5), size_and_fading.xy - 0.5);
    let inside = saturate(1.0 - abs(texel - near) * size_and_fading.z);
    return vec3f(el_scaled(uv_from_texel, near), inside.x * inside.y);
}

fn el_input_texel(in: ElStepVaryings, texel: vec2f) -> vec4f {
    let reading = el_reading(in.size_and_fading, in.uv_from_texel, texel);
    return textureSampleLevel(el_bound, el_sampler, reading.xy, 0.0) * reading.z;
}

// The input as a step's kernel reads it.
struct ElSource {
    in: ElStepVaryings,
    texel_from_pixel: vec4f,
}

fn el_input(source: ElSource, pixel: vec2f) -> vec4f {
    return el_input_texel(source.in, el_scaled(source.texel_from_pixel, pixel));
}

// A line of bilinear readings, each of which stands for two texels of `Taps`.
struct ElTapLine {
    // The middle of the first texel, and the way to the next.
    first: vec2f,
    way: vec2f,
    pairs: f32,
    // The first texel's weight, the factor to the next one's, and the factor by which that changes. So a Gaussian needs
    // no exponential for each texel.
    weight: f32,
    ratio: f32,
    curve: f32,
}

// The weighted mean. Most pixels are far from the edge, and save half their work by not looking for it.
fn el_line_mean(in: ElStepVaryings, taps: ElTapLine, is_near_edge: bool) -> vec4f {
    var texel = taps.first;
    var weight = taps.weight;
    var ratio = taps.ratio;
    var sum = vec4f(0.0);
    var total = 0.0;
    for (var pair = 0.0; pair < taps.pairs; pair += 1.0) {
        let second = weight * ratio;
        let both = weight + second;
        let between = texel + taps.way * (second / both);
        if is_near_edge {
            sum += el_input_texel(in, between) * both;
        } else {
            sum += textureSampleLevel(el_bound, el_sampler, el_scaled(in.uv_from_texel, between), 0.0) * both;
        }
        total += both;
        texel += 2.0 * taps.way;
        weight = second * ratio * taps.curve;
        ratio *= taps.curve * taps.curve;
    }
    return sum / total;
}

// The numbers are: the pairs of texels along one axis, or 0 for a copy; the factor of a squared distance in the exponent of
// their weights; the number of such lines side by side; and 1 if the axis is down.
fn el_resample(in: ElStepVaryings) -> vec4f {
    let center = in.texel_and_pixel.xy;
    let pairs = in.numbers.x;
    if pairs == 0.0 {
        return el_input_texel(in, center);
    }
    let falloff = in.numbers.y;
    let lines = in.numbers.z;
    let way = vec2f(1.0 - in.numbers.w, in.numbers.w);
    let position = dot(center, way);
    let start = floor(position + 0.5) - pairs + 0.5 - position;
    let first = center + way * start - way.yx * (lines - 1.0);
    var taps = ElTapLine(first, way, pairs, exp(falloff * start * start), exp(falloff * (2.0 * start + 1.0)), exp(2.0 * falloff));
    let last = first + way * (2.0 * pairs - 1.0) + way.yx * (2.0 * lines - 2.0);
    let is_inside = all(first >= vec2f(0.5)) && all(last <= in.size_and_fading.xy - 0.5);
    var sum = vec4f(0.0);
    for (var index = 0.0; index < lines; index += 1.0) {
        if is_inside { sum += el_line_mean(in, taps, false); } else { sum += el_line_mean(in, taps, true); }
        taps.first += 2.0 * way.yx;
    }
    return sum / lines;
}

// `numbers` are the radius, the rings and the rim. Inward, it finds the greatest of 1 minus alpha.
fn el_spread(source: ElSource, pixel: vec2f, numbers: vec4f, inward: bool) -> vec4f {
    let flip = select(vec2f(1.0, 0.0), vec2f(-1.0, 1.0), inward);
    let center = el_scaled(source.texel_from_pixel, pixel);
    var greatest = el_input_texel(source.in, center).a * flip.x + flip.y;
    for (var ring = numbers.z; ring > 0.0 && greatest < 1.0; ring -= 1.0) {
        let count = select(6.0 * ring, numbers.w, ring == numbers.z);
        let radius = numbers.xy * source.texel_from_pixel.xy * ring / numbers.z;
        let turn = vec2f(cos(EL_TAU / count), sin(EL_TAU / count));
        var way = vec2f(1.0, 0.0);
        // Every ring has an even number of readings, which lie opposite each other.
        for (var index = 0.0; index < count; index += 2.0) {
            let alphas = vec2f(el_input_texel(source.in, center + radius * way).a, el_input_texel(source.in, center - radius * way).a);
            let flipped = alphas * flip.x + flip.y;
            greatest = max(greatest, max(flipped.x, flipped.y));
            way = way * turn.x + vec2f(-way.y, way.x) * turn.y;
        }
    }
    return vec4f(greatest * flip.x + flip.y);
}

fn el_pixelate(source: ElSource, pixel: vec2f, origin: vec2f, size: vec2f) -> vec4f {
    let near = (floor((pixel - origin) / size) + 0.25) * size + origin;
    let far = near + 0.5 * size;
    let above = el_input(source, near) + el_input(source, vec2f(far.x, near.y));
    return (above + el_input(source, vec2f(near.x, far.y)) + el_input(source, far)) / 4.0;
}

fn el_edges(source: ElSource, pixel: vec2f, width: vec2f, by_alpha: bool) -> vec4f {
    var gradient = vec2f(0.0);
    for (var index = 0u; index < 9u; index++) {
        let way = vec2f(vec2u(index % 3u, index / 3u)) - 1.0;
        let color = el_input(source, pixel + width * way);
        let luminance = vec3f(dot(color.rgb, EL_LUMA));
        let level = select(select(luminance.x, el_encode(luminance).x, el_may_have(EL_BLENDS_LINEAR)), color.a, by_alpha);
        gradient += level * way * (2.0 - abs(way.yx));
    }
    return el_input(source, pixel) * min(length(gradient), 1.0);
}

// The step between the readings along one side of a footprint, and their number.
fn el_footprint(side: vec2f) -> vec3f {
    let texels = max(length(side), 1.0);
    let count = min(ceil(texels - EL_FOOTPRINT_SLACK), EL_MAX_FOOTPRINT);
    return vec3f(side * (1.0 - 1.0 / texels) / max(count - 1.0, 1.0), count);
}

fn el_projected_mean(source: ElSource, pixel: vec2f, projection: mat3x3f) -> vec4f {
    let point = projection * vec3f(pixel, 1.0);
    if point.z <= EL_MIN_DIVISOR {
        return vec4f(0.0);
    }
    let center = point.xy / point.z;
    let across = el_footprint((projection[0].xy - center * projection[0].z) / point.z);
    let down = el_footprint((projection[1].xy - center * projection[1].z) / point.z);
    let first = center - (across.xy * (across.z - 1.0) + down.xy * (down.z - 1.0)) / 2.0;
    var sum = vec4f(0.0);
    for (var row = 0.0; row < down.z; row += 1.0) {
        for (var column = 0.0; column < across.z; column += 1.0) {
            sum += el_input(source, first + across.xy * column + down.xy * row);
        }
    }
    return sum / (across.z * down.z);
}

fn el_kernel(source: ElSource, own: ElStep, ops: ElOps, pixel: vec2f) -> vec4f {
    let numbers = own.numbers;
    let share = el_share(ops, pixel);
    var color = numbers;
    switch own.kernel {
        case EL_KERNEL_RESAMPLE: { color = el_resample(source.in); }
        case EL_KERNEL_SPREAD: { color = el_spread(source, pixel, numbers, own.data != 0u); }
        case EL_KERNEL_PIXELATE: { color = el_pixelate(source, pixel, numbers.xy, numbers.zw); }
        case EL_KERNEL_SPLIT: {
            let red = el_input(source, pixel - numbers.xy);
            let green = el_input(source, pixel);
            let blue = el_input(source, pixel + numbers.xy);
            color = vec4f(red.r, green.g, blue.b, (red.a + green.a + blue.a) / 3.0);
        }
        case EL_KERNEL_EDGES: { color = el_edges(source, pixel, numbers.xy, own.data != 0u); }
        case EL_KERNEL_HAZE: {
            let noise = vec2f(el_look_up(own.data, share).r, el_look_up(own.data, share + numbers.zw).r);
            color = el_input(source, pixel + numbers.xy * (2.0 * noise - 1.0));
        }
        case EL_KERNEL_SLIDE: {
            let along = saturate(el_field(own.data, share, el_to_srgb(el_input(source, pixel))));
            color = el_input(source, pixel - numbers.xy * along * along);
        }
        case EL_KERNEL_PROJECT: {
            let projection = mat3x3f(el_floats(own.data).xyz, el_floats(own.data + 1u).xyz, el_floats(own.data + 2u).xyz);
            color = el_projected_mean(source, pixel, projection);
        }
        case EL_KERNEL_CUSTOM: { color = el_custom_kernel(source, own, ops, pixel); }
        case EL_KERNEL_FILL, default: {}
    }
    return color;
}

@fragment
fn el_step_fragment(in: ElStepVaryings) -> @location(0) vec4f {
    if EL_ONLY_RESAMPLES {
        return el_resample(in);
    }
    let own = el_read_step(in.address);
    let ops = el_read_ops(own.ops);
    let pixel = in.texel_and_pixel.zw;
    let source = ElSource(in, el_read_step_input(in.address + EL_STEP_TEXELS).texel_from_pixel);
    var color = el_kernel(source, own, ops, pixel);
    var srgb = color;
    if ops.count > 0u || own.join == EL_JOIN_ONTO {
        srgb = el_apply_ops(ops, el_to_srgb(color), pixel);
        color = el_from_srgb(srgb);
    }
    if own.join != EL_NONE {
        let placing = el_read_step_input(in.address + EL_STEP_TEXELS + EL_STEP_INPUT_TEXELS);
        let reading = el_reading(vec3f(placing.size, placing.fading), placing.uv_from_texel, el_scaled(placing.texel_from_pixel, pixel));
        let base = textureSampleLevel(el_base, el_sampler, reading.xy, 0.0) * reading.z;
        switch own.join {
            case EL_JOIN_UNDER: { color = base + color * (1.0 - base.a); }
            case EL_JOIN_OVER: { color += base * (1.0 - color.a); }
            default: { color = el_from_srgb(el_mix(own.mixing, el_to_srgb(base), el_straight(srgb))); }
        }
    }
    return el_limited(color);
}
