// Jobs that end a mesh exactly at a plane. A face stays if it has a corner on the kept side, and its other
// corners slide along edges of the mesh onto the plane. No vertex is added, so the mesh stays welded.
#pragma once

#include "kernels/shared/cubes/edge_vertex.h"
#include "kernels/shared/maths/atomics.h"

namespace isolens::kernels {

/// The share of the way from a point beyond the plane to a kept one at which the plane lies.
ISOLENS_SHARED float share_to_plane(const LinearForm& plane, const Float3& beyond, const Float3& kept) {
  return plane(beyond) / (plane(beyond) - plane(kept));
}

/// The result grows as the way to the plane gets shorter, and is not zero.
ISOLENS_SHARED uint32_t nearness_of_slide(const LinearForm& plane, const Float3& beyond, const Float3& kept) {
  const Float3 slide = (kept - beyond) * share_to_plane(plane, beyond, kept);
  return ~bits_of(dot(slide, slide));
}

ISOLENS_SHARED void slide_toward(const LinearForm& plane, const Vertex& kept, Float3& position,
                                 Float3& normal) {
  const float share = share_to_plane(plane, position, kept.position);
  position = position + (kept.position - position) * share;
  normal = normalised(normal + (kept.normal - normal) * share);
}

/// What the jobs share. They may be given more elements than the mesh has.
struct RimWork {
  /// This is the anchor of a vertex on the kept side.
  static constexpr SharedSum stays = ~SharedSum{0};

  MeshOutput mesh{};
  const MeshSize* size = nullptr;
  /// It is positive on the kept side.
  LinearForm plane{};
  /// A vertex beyond the plane slides toward the neighbour in the low half of its anchor. The high half
  /// grows as that way gets shorter. Zero means that no neighbour is kept.
  SharedSum* anchors = nullptr;

  ISOLENS_SHARED bool keeps_vertex(size_t vertex) const { return anchors[vertex] != 0; }
  ISOLENS_SHARED bool keeps_face(const Face& face) const {
    return anchors[face.x] == stays || anchors[face.y] == stays || anchors[face.z] == stays;
  }
};

/// An element is a vertex.
struct StartRim {
  RimWork work;

  ISOLENS_SHARED void operator()(size_t vertex) const {
    if (vertex < work.size->vertices)
      work.anchors[vertex] = work.plane(work.mesh.positions[vertex]) > 0 ? RimWork::stays : 0;
  }
};

/// An element is a face.
struct FindAnchors {
  RimWork work;

  ISOLENS_SHARED void offer(uint32_t vertex, uint32_t neighbour) const {
    if (load_shared(work.anchors[vertex]) == RimWork::stays ||
        load_shared(work.anchors[neighbour]) != RimWork::stays)
      return;
    const uint32_t nearness =
        nearness_of_slide(work.plane, work.mesh.positions[vertex], work.mesh.positions[neighbour]);
    raise_shared(work.anchors[vertex], SharedSum{nearness} << 32 | neighbour);
  }

  ISOLENS_SHARED void operator()(size_t index) const {
    if (index >= work.size->faces) return;
    const Face face = work.mesh.faces[index];
    for (int corner = 0; corner < 3; ++corner) {
      offer(component(face, corner), component(face, (corner + 1) % 3));
      offer(component(face, corner), component(face, (corner + 2) % 3));
    }
  }
};

/// An element is a vertex.
struct SlideToPlane {
  RimWork work;

  ISOLENS_SHARED void operator()(size_t vertex) const {
    if (vertex >= work.size->vertices || !work.keeps_vertex(vertex) || work.anchors[vertex] == RimWork::stays)
      return;
    const auto neighbour = static_cast<uint32_t>(work.anchors[vertex]);
    const MeshOutput& mesh = work.mesh;
    slide_toward(work.plane, {mesh.positions[neighbour], mesh.normals[neighbour]}, mesh.positions[vertex],
                 mesh.normals[vertex]);
  }
};

}  // namespace isolens::kernels
