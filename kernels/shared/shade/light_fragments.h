// The lighting of one slot of the fragment arrays.
#pragma once

#include "kernels/rendering_arrays.h"
#include "kernels/shared/maths/dual.h"
#include "kernels/shared/shade/lighting.h"

namespace isolens::kernels {

struct LightFragments {
  LightingInputs inputs;
  Float3* colours;

  ISOLENS_SHARED void operator()(size_t slot) const {
    const int32_t face = inputs.layers.index[slot];
    colours[slot] = {};
    if (face < 0) return;
    const Float3 normal =
        interpolated_normal(inputs.mesh.normals, inputs.mesh.faces[face], inputs.bary[slot]);
    colours[slot] = light(normalised(inputs.normal_to_view * normal), false, inputs.colour);
  }
};

struct LightFragmentsBackward {
  LightingInputs inputs;
  const Float3* of_colours;
  Float3* of_bary;
  Float3* of_normals;

  ISOLENS_SHARED void operator()(size_t slot) const {
    of_bary[slot] = {};
    if (inputs.layers.index[slot] < 0) return;
    const Face face = inputs.mesh.faces[inputs.layers.index[slot]];
    const Float3 bary = inputs.bary[slot];
    const Float3 in_view = inputs.normal_to_view * interpolated_normal(inputs.mesh.normals, face, bary);
    const Float3 unit = normalised(in_view);
    const float length = dot(in_view, unit);
    if (length <= 0) return;

    const Float3 of_unit =
        pull_back(light(as_inputs(unit), false, convert<Dual>(inputs.colour)), of_colours[slot]);
    const Float3 of_normal =
        transposed_times(inputs.normal_to_view, (of_unit - unit * dot(of_unit, unit)) * (1 / length));
    const auto to_corner = [&](uint32_t vertex, float weight) {
      if (weight <= 0) return 0.0F;
      accumulate(of_normals[vertex], of_normal * weight);
      return dot(of_normal, inputs.mesh.normals[vertex]);
    };
    of_bary[slot] = {to_corner(face.x, bary.x), to_corner(face.y, bary.y), to_corner(face.z, bary.z)};
  }
};

}  // namespace isolens::kernels
