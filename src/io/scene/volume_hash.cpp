#include "io/scene/volume_hash.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <set>
#include <vector>

#include "base/chunks.h"
#include "io/decode/byte_order.h"
#include "io/decode/text.h"
#include "volume/type_name.h"

namespace isolens {
namespace {

static_assert(std::endian::native == std::endian::little, "the hash is of little-endian voxels");

constexpr std::string_view frames_prefix = "xxh3-frames:";
/// Voxels are hashed in blocks of this size, so that threads can share the work. It is part of the format.
constexpr size_t block_size = size_t{1} << 20;
constexpr std::string_view sample_prefix = "xxh3-sample:";
constexpr int all_frames_key = -1;

uint64_t hash_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::string description_bytes(const VolumeInfo& info) {
  std::string bytes(type_name(info.type));
  for (const int count : {info.dims.x, info.dims.y, info.dims.z, info.frames})
    append_number<int64_t>(bytes, count);
  // Adding zero turns -0 into 0.
  append_number(bytes, info.slope);
  append_number(bytes, info.intercept + 0.0);
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) append_number(bytes, info.index_to_world[column][row] + 0.0);
  }
  // A model has no voxels to speak for it.
  for (const auto& [element, position] : info.structure ? std::span(info.atoms) : std::span<const Atom>()) {
    for (const double number : {1.0 * element, position.x, position.y, position.z})
      append_number(bytes, number + 0.0);
  }
  for (int axis = 0; axis < 3 && info.stretch; ++axis) {
    for (const float place : info.stretch->places[axis]) append_number(bytes, place);
  }
  return bytes;
}

std::string_view bytes_of(const FrameVoxels& frame, const VolumeInfo& info) {
  return {reinterpret_cast<const char*>(frame.bytes().get()), info.bytes_per_frame()};
}

void append_block_hashes(std::string& summary, std::string_view bytes, const Progress& progress) {
  const auto hashes = map_chunks(bytes.size(), block_size, [&](size_t first, size_t end) {
    progress.check();
    return hash_of(bytes.substr(first, end - first));
  });
  for (const uint64_t hash : hashes) append_number(summary, hash);
}

uint64_t hash_all_frames(const Volume& volume, const Progress& progress) {
  std::string summary = description_bytes(volume);
  // Blocks run on from one frame into the next, so the start of one may have to wait here for its end.
  std::string unfinished;
  for (int number = 0; number < volume.frames; ++number) {
    const FrameVoxels frame = volume.stream_frame(number, progress);
    std::string_view bytes = bytes_of(frame, volume);
    if (!unfinished.empty()) {
      const std::string_view rest_of_block = bytes.substr(0, block_size - unfinished.size());
      bytes.remove_prefix(rest_of_block.size());
      if (unfinished.append(rest_of_block).size() < block_size) continue;
      append_number(summary, hash_of(unfinished));
    }
    const size_t whole_blocks = bytes.size() - bytes.size() % block_size;
    append_block_hashes(summary, bytes.substr(0, whole_blocks), progress);
    unfinished = bytes.substr(whole_blocks);
  }
  append_block_hashes(summary, unfinished, progress);
  return hash_of(summary);
}

std::string whole_hash(const Volume& volume, const Progress& progress) {
  return fmt::format("xxh3:{:016x}",
                     volume.cached_hash(all_frames_key, [&] { return hash_all_frames(volume, progress); }));
}

/// `sample` gives the voxels, and is the volume itself or its stand-in.
std::string hash_of_frames(const Volume& volume, const Volume& sample, const std::set<int>& frames,
                           const Progress& progress) {
  std::string summary = description_bytes(volume);
  for (const int number : frames) {
    append_number<int64_t>(summary, number);
    append_number(summary, sample.cached_hash(number, [&] {
      std::string block_hashes;
      const FrameVoxels frame = sample.load_frame(number, progress);
      append_block_hashes(block_hashes, bytes_of(frame, sample), progress);
      return hash_of(block_hashes);
    }));
  }
  return fmt::format("{}{}:{:016x}", &sample == &volume ? frames_prefix : sample_prefix,
                     fmt::join(frames, ","), hash_of(summary));
}

}  // namespace

std::string volume_hash(const Volume& volume, std::span<const int> frames_used, const Progress& progress) {
  constexpr size_t most_hashed_bytes = size_t{512} << 20;
  const bool is_sampled =
      volume.follows_view || (volume.is_large() && volume.bytes_per_frame() > most_hashed_bytes);
  return volume.is_on_demand() ? hash_of_frames(volume, is_sampled ? volume.for_guesses() : volume,
                                                {frames_used.begin(), frames_used.end()}, progress)
                               : whole_hash(volume, progress);
}

std::string volume_hash_like(const Volume& volume, std::string_view stored, const Progress& progress) {
  const bool is_of_sample = stored.starts_with(sample_prefix);
  // The voxels that the stored hash covers cannot be had, so nothing speaks against it.
  if (is_of_sample ? !volume.is_large() : volume.follows_view) return std::string(stored);
  if (!is_of_sample && !stored.starts_with(frames_prefix)) return whole_hash(volume, progress);
  stored.remove_prefix(stored.find(':') + 1);
  // A frame that the volume lacks is left out, which is enough to make the two hashes differ.
  std::set<int> frames;
  for (const std::string_view word : split_words(stored.substr(0, stored.find(':')), ",")) {
    const int64_t number = to_number<int64_t>(word).value_or(-1);
    if (number >= 0 && number < volume.frames) frames.insert(static_cast<int>(number));
  }
  return hash_of_frames(volume, is_of_sample ? volume.for_guesses() : volume, frames, progress);
}

}  // namespace isolens
