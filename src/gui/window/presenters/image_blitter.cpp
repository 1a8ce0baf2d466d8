#include "gui/window/presenters/image_blitter.h"

#include <glad/glad.h>

#include <array>
#include <string>

#include "base/embedded.h"
#include "gui/viewer_options.h"

namespace isolens::gui {
namespace {

void attach_shader(GLuint program, GLenum stage, std::string_view source) {
  const GLuint shader = glCreateShader(stage);
  const GLchar* text = source.data();
  const auto length = static_cast<GLint>(source.size());
  glShaderSource(shader, 1, &text, &length);
  glCompileShader(shader);
  GLint is_compiled = GL_FALSE;
  glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
  std::array<GLchar, 1024> log{};
  glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
  glAttachShader(program, shader);
  glDeleteShader(shader);
  if (is_compiled == GL_FALSE)
    throw NoDisplay(std::string("OpenGL refused a GLSL 3.30 shader: ") + log.data());
}

GLuint link_program() {
  const GLuint program = glCreateProgram();
  attach_shader(program, GL_VERTEX_SHADER, embedded::present_vertex_shader());
  attach_shader(program, GL_FRAGMENT_SHADER, embedded::present_fragment_shader());
  glLinkProgram(program);
  GLint is_linked = GL_FALSE;
  glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
  if (is_linked == GL_FALSE) throw NoDisplay("OpenGL cannot link a GLSL 3.30 program");
  return program;
}

}  // namespace

ImageBlitter::ImageBlitter() : program_(link_program()) {
  glGenVertexArrays(1, &vertex_array_);
  glGenFramebuffers(1, &framebuffer_);
}

ImageBlitter::~ImageBlitter() {
  glDeleteFramebuffers(1, &framebuffer_);
  glDeleteVertexArrays(1, &vertex_array_);
  glDeleteProgram(program_);
}

void ImageBlitter::draw(const Texture& image, const Placement& placement, int checker_size,
                        int framebuffer_height) {
  const PixelRect& target = placement.visible;
  if (target.empty()) return;
  if (placement != resampled_for_) resample(image, placement, checker_size);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
  glBlitFramebuffer(0, 0, target.width(), target.height(), target.left, framebuffer_height - target.bottom,
                    target.right, framebuffer_height - target.top, GL_COLOR_BUFFER_BIT, GL_NEAREST);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

void ImageBlitter::resample(const Texture& image, const Placement& placement, int checker_size) {
  const PixelRect& whole = placement.whole;
  const PixelRect& visible = placement.visible;
  resampled_.resize({visible.width(), visible.height()});
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, resampled_.id(), 0);
  glViewport(0, 0, visible.width(), visible.height());

  glUseProgram(program_);
  glActiveTexture(GL_TEXTURE0);
  glBindTexture(GL_TEXTURE_2D, image.id());
  glUniform2f(glGetUniformLocation(program_, "texels_per_pixel"),
              static_cast<float>(image.size().x) / static_cast<float>(whole.width()),
              static_cast<float>(image.size().y) / static_cast<float>(whole.height()));
  glUniform2i(glGetUniformLocation(program_, "bottom_left_pixel"), visible.left - whole.left,
              visible.bottom - 1 - whole.top);
  glUniform1i(glGetUniformLocation(program_, "checker_size"), checker_size);
  glBindVertexArray(vertex_array_);
  glDrawArrays(GL_TRIANGLES, 0, 3);
  resampled_for_ = placement;
}

}  // namespace isolens::gui
