#include "io/writers/layers_npz.h"

#include <fmt/format.h>
#include <zip.h>

#include <array>
#include <deque>
#include <memory>
#include <span>

#include "base/errors.h"
#include "io/writers/npy_header.h"

namespace isolens {
namespace {

/// libzip itself writes under a temporary name, and renames when it closes.
class NpzArchive {
 public:
  explicit NpzArchive(const std::filesystem::path& path) : path_(path.string()) {
    int code = 0;
    archive_.reset(zip_open(path_.c_str(), ZIP_CREATE | ZIP_TRUNCATE, &code));
    if (archive_) return;
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::string cause = zip_error_strerror(&error);
    zip_error_fini(&error);
    throw OutputError(path_, cause);
  }

  /// `bytes` must last until `commit`.
  void add(const std::string& name, char kind, const std::string& shape, std::span<const std::byte> bytes) {
    const std::string type{std::endian::native == std::endian::little ? '<' : '>', kind, '4'};
    std::string& header = headers_.emplace_back(npy_header(type, shape));
    // libzip only reads these.
    const std::array<zip_buffer_fragment_t, 2> parts{
        {{reinterpret_cast<zip_uint8_t*>(header.data()), header.size()},
         {reinterpret_cast<zip_uint8_t*>(const_cast<std::byte*>(bytes.data())), bytes.size()}}};
    zip_source_t* source = zip_source_buffer_fragment(archive_.get(), parts.data(), parts.size(), 0);
    const zip_int64_t entry =
        source != nullptr ? zip_file_add(archive_.get(), (name + ".npy").c_str(), source, 0) : -1;
    if (entry < 0) zip_source_free(source);
    if (entry < 0 || zip_set_file_compression(archive_.get(), entry, ZIP_CM_DEFLATE, 1) != 0) fail();
  }

  void commit() {
    zip_t* archive = archive_.release();
    if (zip_close(archive) == 0) return;
    archive_.reset(archive);
    fail();
  }

 private:
  [[noreturn]] void fail() const { throw OutputError(path_, zip_strerror(archive_.get())); }

  std::string path_;
  std::deque<std::string> headers_;
  std::unique_ptr<zip_t, void (*)(zip_t*)> archive_{nullptr, zip_discard};
};

}  // namespace

void write_layers_npz(const std::filesystem::path& path, const FragmentLayers& layers) {
  const bool has_faces = layers.primitive == kernels::Primitive::triangles;
  const std::string shape = fmt::format("{}, {}, {}", layers.height, layers.width, layers.layers);
  NpzArchive archive(path);
  archive.add(has_faces ? "pix_to_face" : "idx", 'i', shape, std::as_bytes(std::span(layers.index)));
  archive.add("zbuf", 'f', shape, std::as_bytes(std::span(layers.zbuf)));
  if (has_faces) archive.add("bary", 'f', shape + ", 3", std::as_bytes(std::span(layers.bary)));
  archive.add("dists", 'f', shape, std::as_bytes(std::span(layers.dists)));
  archive.commit();
}

}  // namespace isolens
