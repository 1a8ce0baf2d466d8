// Saves what needs no back end, so any thread may call these. An earlier file stays whole until the new one
// is complete, and one that the scene reads is never replaced.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "app/engine.h"
#include "io/writers/ome_zarr.h"
#include "io/writers/write_mesh.h"

namespace isolens::app {

void save_scene(const Scene& scene, const std::filesystem::path& path);
/// This reads no voxels, so it is quick. Opening the file cannot then tell whether they have changed.
void save_scene_without_hashes(const Scene& scene, const std::filesystem::path& path);

/// `meshes` has one for each surface, and the extension chooses the format. Returns the warnings.
std::vector<std::string> save_meshes(const Scene& scene, std::vector<Mesh> meshes,
                                     const std::filesystem::path& path, const MeshOptions& options,
                                     Progress& progress);

/// Names the file that each surface gets to itself: `path` with the surface's level and name before its
/// extension.
std::vector<std::filesystem::path> split_mesh_paths(const Scene& scene, const std::filesystem::path& path);

/// Writes each surface that has any face to that file of its own.
std::vector<std::string> save_split_meshes(const Scene& scene, std::vector<Mesh> meshes,
                                           const std::filesystem::path& path, const MeshOptions& options,
                                           Progress& progress);

void save_regions(const Scene& scene, const RegionTable& table, const std::filesystem::path& path);

/// Writes a row of CSV for each report and each ruler.
void save_measures(const Scene& scene, std::span<const SurfaceReport> reports,
                   const std::filesystem::path& path, const MeshFinish& finish = {});
/// The same from `Engine::summarise`.
void save_measures(const Scene& scene, const std::vector<SurfaceSummary>& summaries,
                   const std::filesystem::path& path);

/// Writes the first volume as `write_ome_zarr` does, unless that would replace a file that it is read from.
WrittenStore save_store(const Scene& scene, const std::filesystem::path& path, size_t most_bytes,
                        Progress& progress);

}  // namespace isolens::app
