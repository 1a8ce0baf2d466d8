// docs/reference/meshes.md describes what each of these writes.
#pragma once

#include "io/writers/meshes/mesh_content.h"
#include "io/writers/meshes/mesh_sink.h"

namespace isolens {

void write_glb(MeshSink& sink, const MeshContent& content);
void write_mesh_npz(MeshSink& sink, const MeshContent& content);
void write_obj(MeshSink& sink, const MeshContent& content);
void write_ply(MeshSink& sink, const MeshContent& content);
void write_stl(MeshSink& sink, const MeshContent& content);
void write_vtp(MeshSink& sink, const MeshContent& content);

}  // namespace isolens
