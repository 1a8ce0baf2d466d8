// What is drawn among the surfaces without being extracted: atoms, and the planes of slices.
#pragma once

#include <list>

#include "kernels/buffer.h"
#include "scene/scene.h"

namespace isolens {

struct Prop {
  enum class Kind : uint8_t { element, plane };

  Kind kind;
  std::shared_ptr<const Volume> volume;
  /// The atomic number, or the plane's index along `axis`.
  int number = 0;
  int axis = 0;
  bool wraps = false;

  bool operator==(const Prop&) const = default;
};

std::vector<Prop> scene_props(const Scene& scene);

/// The meshes of the latest props, in the back end's memory.
class PropMeshes {
 public:
  /// Drops the others.
  void load(const std::vector<Prop>& props, const std::shared_ptr<kernels::Memory>& memory);
  /// Of one that is loaded.
  kernels::MeshView view(const Prop& prop) const;

 private:
  struct Loaded {
    Loaded(Prop source, const std::shared_ptr<kernels::Memory>& memory);

    Prop prop;
    kernels::Buffer<kernels::Float3> positions, normals;
    kernels::Buffer<kernels::Face> faces;
  };

  std::list<Loaded> loaded_;
};

}  // namespace isolens
