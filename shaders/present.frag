#version 330 core

// Each screen pixel is the mean of the part of the image that it covers. That one rule gives crisp
// squares when magnified, no aliasing when minified, and the very same bytes at 1:1.

uniform sampler2D image;  // sRGB with straight alpha, top row first
uniform vec2 texels_per_pixel;
uniform ivec2 bottom_left_pixel;  // counted from the top left of the whole image on screen
uniform int checker_size;

out vec4 colour;

// Bounds the work for a huge image in a tiny window.
const int max_taps_across = 48;

void main() {
  ivec2 pixel = bottom_left_pixel + ivec2(gl_FragCoord.xy) * ivec2(1, -1);
  vec2 low = vec2(pixel) * texels_per_pixel;
  vec2 high = low + texels_per_pixel;
  ivec2 last = min(ivec2(ceil(high)), textureSize(image, 0)) - 1;
  ivec2 first = min(ivec2(low), last);
  ivec2 stride = (last - first) / max_taps_across + 1;

  // Squares stand in for linear light, so that thin bright detail does not darken as it shrinks.
  vec4 sum = vec4(0.0);
  float area = 0.0;
  for (int y = first.y; y <= last.y; y += stride.y) {
    for (int x = first.x; x <= last.x; x += stride.x) {
      vec2 overlap = max(min(high, vec2(x, y) + 1.0) - max(low, vec2(x, y)), 1e-6);
      vec4 texel = texelFetch(image, ivec2(x, y), 0);
      sum += overlap.x * overlap.y * texel.a * vec4(texel.rgb * texel.rgb, 1.0);
      area += overlap.x * overlap.y;
    }
  }
  sum /= area;

  ivec2 square = pixel / checker_size;
  float checker = ((square.x + square.y) & 1) == 0 ? 0.24 : 0.32;
  colour = vec4(sqrt(sum.rgb + (1.0 - sum.a) * checker * checker), 1.0);
}
