/** How many matrices lie in a row of their texture, at four texels each. */
export const rowMatrices = 512;

/** How many texels lie in a row of the matrices, and of the morph offsets. */
export const rowTexels = 4 * rowMatrices;

/** What a draw call is for. */
export const Pass = { surface: 0, floor: 1, shadow: 2, removed: 3 };

const common = `#version 300 es
precision highp float;
precision highp int;
uniform int pass;
uniform vec3 eye;
uniform vec3 ground; // the floor's height, the size of a character, and how far one sees through the haze
const vec3 toSun = normalize(vec3(-0.25, 0.85, 0.6));
`;

export const vertexShader = `${common}
uniform mat4 viewProjection;
uniform highp sampler2D matrices, offsets;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;
layout(location = 4) in vec4 joints;
layout(location = 5) in vec4 weights;
layout(location = 6) in vec2 morph; // where its offsets start and end
layout(location = 7) in ivec3 instance; // its first joint's matrix or -1, its own, and its first morph weight

out vec3 place, facing;
out vec2 texel;
out vec4 tint;

vec4 fetch(highp sampler2D from, int i) { return texelFetch(from, ivec2(i % ${rowTexels}, i / ${rowTexels}), 0); }

mat4 matrix(int i) {
  return mat4(fetch(matrices, 4 * i), fetch(matrices, 4 * i + 1), fetch(matrices, 4 * i + 2), fetch(matrices, 4 * i + 3));
}

void main() {
  vec3 point = position, direction = normal;
  for (int i = int(morph.x); i < int(morph.y); i++) {
    vec4 offset = fetch(offsets, i);
    int weight = instance.z + int(offset.w) / 2;
    vec3 by = offset.xyz * fetch(matrices, weight / 4)[weight % 4];
    if (int(offset.w) % 2 == 0) point += by;
    else direction += by;
  }
  mat4 toWorld = matrix(instance.y);
  if (instance.x >= 0) {
    ivec4 j = instance.x + ivec4(joints);
    vec4 w = weights / dot(weights, vec4(1));
    toWorld *= w.x * matrix(j.x) + w.y * matrix(j.y) + w.z * matrix(j.z) + w.w * matrix(j.w);
  }
  place = (toWorld * vec4(point, 1)).xyz;
  mat3 m = mat3(toWorld); // its cofactors turn normals, under any scale
  facing = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * direction * sign(determinant(m));
  if (pass == ${Pass.shadow}) place += toSun * (ground.x - place.y) / toSun.y;
  if (pass == ${Pass.floor}) {
    place = vec3(eye.x, ground.x, eye.z) + 4.0 * ground.z * vec3(gl_VertexID / 2 * 2 - 1, 0, gl_VertexID % 2 * 2 - 1);
  }
  texel = uv;
  tint = color;
  gl_Position = viewProjection * vec4(place, 1);
}
`;

export const fragmentShader = `${common}
uniform sampler2D image;
uniform float cutoff;

in vec3 place, facing;
in vec2 texel;
in vec4 tint;
out vec4 result;

const vec3 sun = vec3(0.80, 0.76, 0.68), sky = vec3(0.42, 0.45, 0.52), bounce = vec3(0.22, 0.21, 0.20);
const vec3 haze = vec3(0.62, 0.70, 0.80);

vec3 light(vec3 n) { return mix(bounce, sky, n.y * 0.5 + 0.5) + sun * max(dot(n, toSun), 0.0); }

vec3 floorColor() {
  vec2 tile = place.xz / ground.y * 2.0, blur = fwidth(tile) + 1e-4;
  vec2 side = clamp((abs(fract(tile * 0.5) - 0.5) * 2.0 - 0.5) / blur, -0.5, 0.5) * 2.0;
  return vec3(0.40, 0.43, 0.42) * (1.0 + 0.06 * side.x * side.y) * (pass == ${Pass.shadow} ? sky : light(vec3(0, 1, 0)));
}

void main() {
  vec3 lit;
  if (pass == ${Pass.floor} || pass == ${Pass.shadow}) {
    lit = floorColor();
  } else {
    vec4 albedo = pass == ${Pass.removed} ? vec4(1.0, 0.02, 0.45, 1) : tint * texture(image, texel);
    if (albedo.a < cutoff) discard;
    // The side that the eye sees, which the winding cannot tell in a mirrored model.
    vec3 face = cross(dFdx(place), dFdy(place));
    vec3 n = normalize(facing == vec3(0) ? face : facing);
    lit = albedo.rgb * light(dot(n, face) < 0.0 ? -n : n);
  }
  float far = distance(place, eye) / ground.z;
  result = vec4(pow(mix(haze, lit, exp(-far * far)), vec3(1.0 / 2.2)), 1);
}
`;
