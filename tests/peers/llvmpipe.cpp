#include "peers/llvmpipe.h"

#include <GL/osmesa.h>

#include <array>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/math/lanes.h"
#include "kernels/math/vector.h"
#include "kernels/raster/mesh.h"
#include "kernels/raster/projection.h"
#include "support/meshes.h"

namespace spindrift {
namespace {

// OSMesa hands out the functions of later OpenGL versions by name.
#define GL(function) reinterpret_cast<decltype(&(function))>(OSMesaGetProcAddress(#function))

// Depth is near / z, which is 1 at the near plane, where OpenGL then clips. A vertex is given where we snapped it, if
// we did: a rasteriser's input is snapped triangles.
std::vector<Quad<float>> clip_coordinates(const TriangleList& list, int apron) {
  const Projection& projection = list.projection;
  std::vector<Quad<float>> vertices;
  for (std::size_t i = 0; i < list.positions.size(); ++i) {
    const Vec3d view = convert<double>(xyz(list.positions[i]));
    const ScreenVertex& snapped = list.screen[i];
    const Vec2d pixel_by_depth = (snapped.w & kNeedsClipping) != 0
                                     ? Vec2d{view.x, view.y} * projection.scale + projection.centre * view.z
                                     : convert<double>(Vec2{snapped.x, snapped.y}) * (view.z / kSubpixels);
    const auto to_clip = [&](double value, int size) {
      return static_cast<float>((2 * value - size * view.z) / (size + 2 * apron));
    };
    vertices.push_back({to_clip(pixel_by_depth.x, projection.rect.width),
                        to_clip(pixel_by_depth.y, projection.rect.height), projection.near, list.positions[i].z});
  }
  return vertices;
}

void use_shaders(Llvmpipe::Output output) {
  const GLuint program = GL(glCreateProgram)();
  const auto attach = [&](GLenum kind, const char* source) {
    const GLuint shader = GL(glCreateShader)(kind);
    GL(glShaderSource)(shader, 1, &source, nullptr);
    GL(glCompileShader)(shader);
    GL(glAttachShader)(program, shader);
  };
  attach(GL_VERTEX_SHADER, "#version 330\nlayout(location = 0) in vec4 p; void main() { gl_Position = p; }");
  attach(GL_FRAGMENT_SHADER, output == Llvmpipe::Output::kIds
                                 ? "#version 330\nout int id; void main() { id = gl_PrimitiveID; }"
                                 : "#version 330\nout int id; void main() { id = 0; }");
  GL(glLinkProgram)(program);
  GL(glUseProgram)(program);
}

void bind_framebuffer(const PixelRect& rect, int apron) {
  GLuint name = 0;
  GL(glGenFramebuffers)(1, &name);
  GL(glBindFramebuffer)(GL_FRAMEBUFFER, name);
  for (const auto& [format, attachment] :
       {Vec2{GL_R32I, GL_COLOR_ATTACHMENT0}, Vec2{GL_DEPTH_COMPONENT32F, GL_DEPTH_ATTACHMENT}}) {
    GL(glGenRenderbuffers)(1, &name);
    GL(glBindRenderbuffer)(GL_RENDERBUFFER, name);
    GL(glRenderbufferStorage)(GL_RENDERBUFFER, format, rect.width, rect.height);
    GL(glFramebufferRenderbuffer)(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, name);
  }
  glViewport(-apron, -apron, rect.width + 2 * apron, rect.height + 2 * apron);
  GL(glClipControl)(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_GREATER);
}

template <class T>
void upload(GLenum target, const std::vector<T>& values) {
  GLuint name = 0;
  GL(glGenBuffers)(1, &name);
  GL(glBindBuffer)(target, name);
  GL(glBufferData)(target, static_cast<GLsizeiptr>(values.size() * sizeof(T)), values.data(), GL_STATIC_DRAW);
}

}  // namespace

Llvmpipe::Llvmpipe(const TriangleList& list, Output output)
    : rect_(list.projection.rect), index_count_(3 * static_cast<int>(list.triangles.size())) {
  constexpr std::array kAttributes{
      OSMESA_PROFILE, OSMESA_CORE_PROFILE, OSMESA_CONTEXT_MAJOR_VERSION, 4, OSMESA_CONTEXT_MINOR_VERSION, 5, 0};
  context_ = OSMesaCreateContextAttribs(kAttributes.data(), nullptr);
  if (context_ == nullptr || OSMesaMakeCurrent(context_, &window_, GL_UNSIGNED_BYTE, 1, 1) == 0)
    throw std::runtime_error("OSMesa has no OpenGL 4.5 context");
  // llvmpipe cuts triangles at the viewport and snaps the cut, which moves their edges. As the judge it gets a viewport
  // that passes the picture by this many pixels, like our guard band. When timed, it may cull at the picture's edge.
  const int apron = output == Output::kIds ? 1024 : 0;
  bind_framebuffer(rect_, apron);
  use_shaders(output);
  GLuint array = 0;
  GL(glGenVertexArrays)(1, &array);
  GL(glBindVertexArray)(array);
  upload(GL_ARRAY_BUFFER, clip_coordinates(list, apron));
  upload(GL_ELEMENT_ARRAY_BUFFER, list.triangles);
  GL(glVertexAttribPointer)(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
  GL(glEnableVertexAttribArray)(0);
}

Llvmpipe::~Llvmpipe() { OSMesaDestroyContext(context_); }

void Llvmpipe::draw() const {
  constexpr std::array<int, 4> kSky{kSkyId};
  constexpr float kFarthest = 0;
  GL(glClearBufferiv)(GL_COLOR, 0, kSky.data());
  GL(glClearBufferfv)(GL_DEPTH, 0, &kFarthest);
  glDrawElements(GL_TRIANGLES, index_count_, GL_UNSIGNED_INT, nullptr);
  glFinish();
  if (glGetError() != GL_NO_ERROR) throw std::runtime_error("OpenGL refused a call");
}

std::vector<int> Llvmpipe::read() const {
  std::vector<int> ids(static_cast<std::size_t>(rect_.width) * rect_.height);
  glReadPixels(0, 0, rect_.width, rect_.height, GL_RED_INTEGER, GL_INT, ids.data());
  return ids;
}

std::string Llvmpipe::name() {
  const auto text = [](GLenum which) { return std::string(reinterpret_cast<const char*>(glGetString(which))); };
  return text(GL_RENDERER) + ", OpenGL " + text(GL_VERSION);
}

}  // namespace spindrift
