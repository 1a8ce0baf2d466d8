// The first page's description tells how the pages of a TIFF file make a volume. Failures throw BadData.
#pragma once

#include <string>
#include <vector>

#include "io/formats/tiff/file.h"
#include "io/open/read_request.h"
#include "volume/volume.h"

namespace isolens {

struct TiffStack {
  struct Plane {
    /// It counts `other_files` from 1, and is zero for the file that was opened.
    size_t file = 0;
    /// This is the page's number in that file, where thumbnails count too.
    size_t page = 0;
  };

  /// These are the sizes of the axes that count the planes, fastest first.
  std::vector<uint64_t> sizes;
  size_t z_axis = 0;
  /// One of the axes may count channels. `channels` has their names and colours, if the file gives them.
  std::optional<size_t> channel_axis;
  std::vector<Channel> channels;
  /// It is empty when all planes follow the first page's values, with no pages of their own.
  std::vector<Plane> planes;
  std::vector<std::string> other_files;

  /// A stack of one slice that has several frames is read with them as slices. Tools label axes so by
  /// default.
  void ensure_depth(std::vector<std::string>& warnings);
};

// Each of these also gives the volume its format, and the geometry and scale that the description has.

bool is_imagej(std::string_view description);
TiffStack describe_imagej_stack(const TiffFile& file, Volume& volume);
/// Takes their colours from the lookup tables, and their names from the labels of the slices.
std::vector<Channel> read_imagej_channels(const TiffFile& file, size_t count);

bool is_ome(std::string_view description);
/// Returns nothing when the description only points to another file.
std::optional<TiffStack> describe_ome_stack(const TiffFile& file, ReadRequest& request, Volume& volume);

}  // namespace isolens
