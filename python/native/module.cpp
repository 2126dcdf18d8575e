// spindrift._native: the public C++ API, as it is. The Python files beside it check types and give it its manner.
// Text that may hold a file's name crosses as bytes, since that need not be UTF-8.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>     // IWYU pragma: keep
#include <nanobind/stl/pair.h>         // IWYU pragma: keep
#include <nanobind/stl/string.h>       // IWYU pragma: keep
#include <nanobind/stl/string_view.h>  // IWYU pragma: keep
#include <nanobind/stl/vector.h>       // IWYU pragma: keep

#include <array>
#include <cstddef>
#include <cstring>
#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>
#include <vector>

#include "native/call.h"
#include "native/shared_renderer.h"
#include "spindrift/spindrift.h"

namespace spindrift::python {
namespace {

namespace nb = nanobind;

using ByteOverrides = std::vector<std::pair<nb::bytes, nb::bytes>>;
template <int... Shape>
using Numbers = nb::ndarray<const double, nb::shape<Shape...>, nb::c_contig, nb::device::cpu>;

std::string text_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
nb::bytes bytes_of(std::string_view text) { return nb::bytes(text.data(), text.size()); }

nb::list lines_of(std::span<const std::string> lines) {
  nb::list list;
  for (const std::string& line : lines) list.append(bytes_of(line));
  return list;
}

Overrides overrides_of(const ByteOverrides& pairs) {
  Overrides overrides;
  for (const auto& [key, value] : pairs) overrides.emplace_back(text_of(key), text_of(value));
  return overrides;
}

template <class Make>
auto result_of(const Make& make) {
  std::optional<decltype(make())> result;
  call([&](const std::stop_token& /*stop*/) { result.emplace(make()); });
  return *std::move(result);
}

// With no copy. An array on a GPU is an object that has only DLPack's methods.
template <class T>
nb::object share(const std::shared_ptr<T>& values, const std::vector<std::size_t>& shape, std::optional<int> gpu = {}) {
  const nb::capsule owner(new std::shared_ptr<T>(values),
                          [](void* held) noexcept { delete static_cast<std::shared_ptr<T>*>(held); });
  if (!gpu) return nb::cast(nb::ndarray<nb::numpy, T>(values.get(), shape.size(), shape.data(), owner));
  return nb::cast(nb::ndarray<nb::array_api, T>(values.get(), shape.size(), shape.data(), owner, nullptr,
                                                nb::dtype<T>(), nb::device::cuda::value, *gpu));
}

template <class T>
nb::object share(const Array<T>& array) {
  if (!array.values) return nb::none();
  std::vector<std::size_t> shape{static_cast<std::size_t>(array.height), static_cast<std::size_t>(array.width)};
  if (array.channels > 1) shape.push_back(array.channels);
  return share(array.values, shape, array.gpu);
}

// As a flat array of floats.
template <class T>
nb::object share(std::vector<T>&& values) {
  const auto held = std::make_shared<std::vector<T>>(std::move(values));
  return share(std::shared_ptr<float>(held, reinterpret_cast<float*>(held->data())),
               {held->size() * (std::is_same_v<T, float> ? 1 : 3)});
}

nb::str message_of(const std::exception& error) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(error.what(), static_cast<Py_ssize_t>(std::strlen(error.what())), "backslashreplace"));
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  const auto raise = [](const char* name, const std::exception& error) {
    const nb::object type = nb::module_::import_("spindrift._errors").attr(name);
    PyErr_SetObject(type.ptr(), message_of(error).ptr());
  };
  try {
    std::rethrow_exception(thrown);
  } catch (const SceneError& error) {
    raise("SceneError", error);
  } catch (const DeviceError& error) {
    raise("DeviceError", error);
  } catch (const Closed& error) {
    raise("ClosedError", error);
  } catch (const std::system_error& error) {
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code().value(), message_of(error)).ptr());
  }
}

void bind_scene(nb::module_& module) {
  const auto maker = [](auto make) {
    return [make](const nb::bytes& source, const ByteOverrides& pairs) {
      return result_of([&, text = text_of(source), overrides = overrides_of(pairs)] { return make(text, overrides); });
    };
  };
  nb::class_<Scene>(module, "Scene")
      .def_static("load", maker(&Scene::load))
      .def_static("from_toml", maker(&Scene::from_toml))
      .def("with_keys",
           [](const Scene& scene, const ByteOverrides& pairs) {
             return result_of([&, overrides = overrides_of(pairs)] { return scene.with(overrides); });
           })
      .def("resized", [](const Scene& scene, int width,
                         int height) { return result_of([&] { return scene.resized(width, height); }); })
      .def("name", [](const Scene& scene) { return bytes_of(scene.name()); })
      .def("width", &Scene::width)
      .def("height", &Scene::height)
      .def("fps", &Scene::fps)
      .def("frames", [](const Scene& scene) { return std::vector(scene.frames().begin(), scene.frames().end()); })
      .def("messages", [](const Scene& scene) { return lines_of(scene.messages()); });
  module.def("built_in_scenes", [] {
    nb::dict scenes;
    for (const BuiltInScene& scene : built_in_scenes()) scenes[nb::cast(scene.name)] = scene.summary;
    return scenes;
  });
}

// Each pose is x, y and z, and then perhaps a heading, a pitch and a roll.
ObjectPath path_of(const Numbers<-1>& times, const Numbers<-1, -1>& poses) {
  const std::size_t columns = poses.shape(1);
  if (columns < 3 || columns > 6) throw nb::value_error("a pose has from 3 to 6 numbers");
  ObjectPath path{{times.data(), times.data() + times.size()}, {}};
  const std::array angles{&path.headings, &path.pitches, &path.rolls};
  for (std::size_t i = 0; i < poses.shape(0); ++i) {
    path.positions.push_back({poses(i, 0), poses(i, 1), poses(i, 2)});
    for (std::size_t column = 3; column < columns; ++column) angles[column - 3]->push_back(poses(i, column));
  }
  return path;
}

void bind_step(nb::module_& module) {
  nb::class_<ObjectPath>(module, "ObjectPath")
      .def("__init__", [](ObjectPath* path, const Numbers<-1>& times, const Numbers<-1, -1>& poses) {
        new (path) ObjectPath(path_of(times, poses));
      });
  nb::class_<Step>(module, "Step")
      .def(
          "__init__",
          [](Step* step, int frame, std::optional<double> time, const ByteOverrides& set,
             const std::vector<std::pair<std::string, ObjectPath>>& paths) {
            new (step) Step{frame, time, overrides_of(set), {paths.begin(), paths.end()}};
          },
          nb::arg("frame"), nb::arg("time").none(), nb::arg("set"), nb::arg("paths"));
}

void bind_frame(nb::module_& module) {
  nb::class_<Frame>(module, "Frame")
      .def("number", &Frame::number)
      .def("time", &Frame::time)
      .def("width", &Frame::width)
      .def("height", &Frame::height)
      .def("rgb", [](const Frame& frame) { return share(frame.rgb_array()); })
      .def("alpha", [](const Frame& frame) { return share(frame.alpha_array()); })
      .def("linear", [](const Frame& frame) { return share(frame.linear()); })
      .def("linear_alpha", [](const Frame& frame) { return share(frame.linear_alpha()); })
      .def("matte_names", [](const Frame& frame) { return lines_of(frame.matte_names()); })
      .def("aov", [](const Frame& frame, std::string_view name) { return share(frame.aov(name)); })
      .def("labels", &Frame::labels)
      .def("metadata", &Frame::metadata)
      .def("messages", [](const Frame& frame) { return lines_of(frame.messages()); })
      .def("png", [](const Frame& frame) { return bytes_of(result_of([&] { return frame.png(); })); })
      .def("save", [](const Frame& frame, const nb::bytes& path) {
        call([&, name = text_of(path)](const std::stop_token& /*stop*/) { frame.save(name); });
      });
}

void bind_renderer(nb::module_& module) {
  nb::enum_<BackendChoice>(module, "Backend")
      .value("auto", BackendChoice::kAuto)
      .value("cuda", BackendChoice::kCuda)
      .value("cpu", BackendChoice::kCpu);
  nb::class_<SharedRenderer>(module, "Renderer", nb::is_weak_referenceable())
      .def(
          "__init__",
          [](SharedRenderer* renderer, const Scene& scene, BackendChoice backend, std::optional<int> gpu,
             std::optional<int> threads) {
            new (renderer) SharedRenderer(scene, {backend, gpu, threads});
          },
          nb::arg("scene"), nb::arg("backend"), nb::arg("gpu").none(), nb::arg("threads").none())
      .def("backend", &SharedRenderer::backend)
      .def("close", &SharedRenderer::close)
      .def("render",
           [](SharedRenderer& shared, const Step& step, bool linear, std::vector<std::string> aovs, bool labels,
              bool metadata, bool on_device) {
             const FrameOptions options{linear, std::move(aovs), labels, metadata, on_device};
             std::optional<Frame> frame;
             shared.use([&](Renderer& renderer, const std::stop_token& stop) {
               frame = renderer.render(step, options, stop);
             });
             return *frame;
           })
      .def("probe", [](SharedRenderer& shared, const Step& step, const Numbers<-1>& x, const Numbers<-1>& z,
                       bool wants_velocities) {
        Water water;
        shared.use([&](Renderer& renderer, const std::stop_token& /*stop*/) {
          water = renderer.probe(step, {x.data(), x.size()}, {z.data(), z.size()}, wants_velocities);
        });
        return nb::make_tuple(share(std::move(water.heights)), share(std::move(water.normals)),
                              share(std::move(water.velocities)), share(std::move(water.foam)));
      });
}

void bind_module(nb::module_& module) {
  nb::set_leak_warnings(false);  // a daemon thread's objects are never freed
  nb::register_exception_translator(translate);
  module.def("version", &version);
  module.def("cufft_library", [] { return SPINDRIFT_CUFFT; });
  module.def("before_fork", &before_fork).def("after_fork", &after_fork).def("before_exit", &before_exit);
  bind_scene(module);
  bind_step(module);
  bind_frame(module);
  bind_renderer(module);
}

}  // namespace
}  // namespace spindrift::python

NB_MODULE(_native, module) { spindrift::python::bind_module(module); }
