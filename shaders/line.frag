#version 330 core

uniform sampler2D depths;
uniform float hidden_opacity;

in vec4 colour;
in float depth;
in float across;

out vec4 result;

void main() {
  bool hidden = depth > texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r;
  result = vec4(colour.rgb, colour.a * (1.0 - abs(across)) * (hidden ? hidden_opacity : 1.0));
}
