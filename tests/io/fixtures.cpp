#include "tests/io/fixtures.h"

#include <bzlib.h>
#include <zlib.h>

#include <cmath>
#include <numeric>

#include "base/errors.h"
#include "io/open/open_volume.h"
#include "volume/value_survey.h"

namespace isolens::test {

std::vector<double> ramp(size_t count) {
  std::vector<double> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

std::string gzipped(std::string_view bytes) {
  std::string input(bytes);
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
  std::string output(deflateBound(&stream, input.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(input.data());
  stream.avail_in = static_cast<uInt>(input.size());
  stream.next_out = reinterpret_cast<Bytef*>(output.data());
  stream.avail_out = static_cast<uInt>(output.size());
  deflate(&stream, Z_FINISH);
  output.resize(stream.total_out);
  deflateEnd(&stream);
  return output;
}

std::string bzipped(std::string bytes) {
  std::string output(2 * bytes.size() + 600, '\0');
  auto size = static_cast<unsigned>(output.size());
  if (BZ2_bzBuffToBuffCompress(output.data(), &size, bytes.data(), static_cast<unsigned>(bytes.size()), 1, 0,
                               0) != BZ_OK)
    throw std::logic_error("bzip2 failed");
  output.resize(size);
  return output;
}

std::string zipped(const std::vector<std::pair<std::string, std::string>>& members) {
  const auto shorts = [](const std::vector<double>& values) { return packed<uint16_t>(values); };
  const auto length = [](const std::string& bytes) {
    return packed<uint32_t>({static_cast<double>(bytes.size())});
  };
  std::string files;
  std::string directory;
  for (const auto& [name, bytes] : members) {
    // Inside gzip's 10 bytes of header lie a deflate stream, its checksum and the original length.
    const std::string gzip = gzipped(bytes);
    const std::string deflated = gzip.substr(10, gzip.size() - 18);
    const std::string description = shorts({20, 0, 8, 0, 33}) + gzip.substr(gzip.size() - 8, 4) +
                                    length(deflated) + length(bytes) +
                                    shorts({static_cast<double>(name.size()), 0});
    directory.append("PK\1\2").append(shorts({20})).append(description).append(shorts({0, 0, 0, 0, 0}));
    directory.append(length(files)).append(name);
    files.append("PK\3\4").append(description).append(name).append(deflated);
  }
  const auto count = static_cast<double>(members.size());
  return files + directory + "PK\5\6" + shorts({0, 0, count, count}) + length(directory) + length(files) +
         shorts({0});
}

std::string npy_file(const std::string& descr, const std::string& shape, const std::string& data,
                     bool fortran_order, int version) {
  const std::string dictionary = "{'descr': " + descr +
                                 ", 'fortran_order': " + (fortran_order ? "True" : "False") +
                                 ", 'shape': " + shape + ", }   \n";
  const std::vector length{static_cast<double>(dictionary.size())};
  return "\x93NUMPY" + packed<uint8_t>({static_cast<double>(version), 0}) +
         (version == 1 ? packed<uint16_t>(length) : packed<uint32_t>(length)) + dictionary + data;
}

std::string Nifti::header() const {
  const double size = version == 1 ? 348 : 540;
  std::string bytes(static_cast<size_t>(size) + 4, '\0');
  const auto put = [&]<class Number>(Number, size_t offset, const std::vector<double>& values) {
    bytes.replace(offset, values.size() * sizeof(Number), packed<Number>(values, order));
  };
  const std::vector<double> scaling{vox_offset.value_or(storage == '+' ? size + 4 : 0), slope, intercept};
  const std::vector<double> codes{quatern.empty() ? 0.0 : 1.0, srow.empty() ? 0.0 : 1.0};
  put(int32_t{}, 0, {size});
  if (version == 1) {
    put(int16_t{}, 40, dim);
    put(int16_t{}, 70, {static_cast<double>(datatype)});
    put(float{}, 76, pixdim);
    put(float{}, 108, scaling);
    put(uint8_t{}, 123, {static_cast<double>(units)});
    put(int16_t{}, 252, codes);
    put(float{}, 256, quatern);
    put(float{}, 280, srow);
    if (storage != 0) bytes.replace(344, 3, std::string{'n', storage, '1'});
  } else {
    bytes.replace(4, 8, std::string{'n', storage, '2', 0, '\r', '\n', 26, '\n'});
    put(int16_t{}, 12, {static_cast<double>(datatype)});
    put(int64_t{}, 16, dim);
    put(double{}, 104, pixdim);
    put(double{}, 168, scaling);
    put(int64_t{}, 168, {scaling[0]});
    put(int32_t{}, 344, codes);
    put(double{}, 352, quatern);
    put(double{}, 400, srow);
    put(int32_t{}, 500, {static_cast<double>(units)});
  }
  return bytes;
}

std::shared_ptr<const Volume> open(const std::string& input, const ReadOptions& options) {
  Progress progress;
  return open_volume(input, progress, options);
}

std::shared_ptr<const Volume> open_bytes(std::string_view bytes, std::string_view name,
                                         const ReadOptions& options) {
  return open(ScratchFolder().write(name, bytes), options);
}

std::string refusal(const std::string& input, const ReadOptions& options) {
  try {
    open(input, options);
    return "opened";
  } catch (const InputError& error) {
    return error.what();
  }
}

std::string refusal_of_bytes(std::string_view bytes, std::string_view name) {
  return refusal(ScratchFolder().write(name, bytes));
}

std::filesystem::path kept_file(std::string_view name) {
  return std::filesystem::path(ISOLENS_IO_TESTS_DIR) / name;
}

std::string bytes_of(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string replaced(std::string text, std::string_view old_text, std::string_view new_text) {
  size_t place = text.find(old_text);
  if (place == std::string::npos) throw std::logic_error("there is no " + std::string(old_text));
  for (; place != std::string::npos; place = text.find(old_text, place + new_text.size())) {
    text.replace(place, old_text.size(), new_text);
  }
  return text;
}

std::string choices_of(const Volume& volume, std::string_view flag) {
  std::string text;
  for (const ReadChoice& choice : volume.read_choices) {
    for (size_t i = 0; i < choice.alternatives.size() && choice.flag == flag; ++i) {
      text.append(i == 0 ? "" : " ")
          .append(i == choice.chosen ? "*" : "")
          .append(choice.alternatives[i].value);
    }
  }
  return text;
}

std::vector<double> values_of(const Volume& volume) {
  std::vector<double> values(volume.voxels_per_frame() * static_cast<size_t>(volume.frames));
  const size_t count = volume.voxels_per_frame();
  for (int frame = 0; frame < volume.frames; ++frame) {
    const FrameVoxels held = volume.load_frame(frame);
    read_values(held.voxels(), 0, std::span(values).subspan(frame * count, count));
  }
  return values;
}

std::vector<double> placement_of(const Volume& volume) {
  std::vector<double> numbers(12);
  for (int i = 0; i < 12; ++i) numbers[i] = std::round(volume.index_to_world[i % 4][i / 4] * 1e6) / 1e6;
  return numbers;
}

std::string warnings_of(const Volume& volume) {
  return std::accumulate(volume.warnings.begin(), volume.warnings.end(), std::string());
}

}  // namespace isolens::test
