#version 330 core
// One instance for each line, widened to a quad.

layout(location = 0) in vec3 from;  // x and y in pixels, and the depth
layout(location = 1) in vec4 from_colour;
layout(location = 2) in vec3 to;
layout(location = 3) in vec4 to_colour;

uniform sampler2D depths;
uniform float reach;  // how far from a line its colour fades out, in pixels

out vec4 colour;
out float depth;
out float across;

void main() {
  bool at_end = gl_VertexID >= 2;
  vec2 along = to.xy - from.xy;
  vec2 side = vec2(-along.y, along.x) / max(length(along), 1e-6);
  vec3 end = at_end ? to : from;
  colour = at_end ? to_colour : from_colour;
  depth = end.z;
  across = gl_VertexID % 2 == 0 ? -1.0 : 1.0;
  gl_Position = vec4((end.xy + side * across * reach) / vec2(textureSize(depths, 0)) * 2.0 - 1.0, 0.0, 1.0);
}
