#include "io/formats/hdf5/file.h"

#include <algorithm>
#include <utility>

#include "base/os/helper_program.h"
#include "base/os/large_memory.h"
#include "io/decode/byte_order.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/streams/random_access.h"

namespace isolens {
namespace {

/// A longer path or message means that the helper has gone wrong.
constexpr uint64_t max_text_size = 1 << 16;
/// This much of the library's own message is shown.
constexpr size_t max_cause_length = 300;
/// Any superblock that is looked for lies within this many bytes.
constexpr size_t head_size = 4096;
/// The helper counts as hung when it is silent for the least timeout, plus what the file's size and the
/// dataset's would take at these rates, which are far below any machine's.
constexpr std::chrono::seconds least_timeout(10);
constexpr uint64_t file_bytes_per_second = 1 << 20;
constexpr uint64_t inflated_bytes_per_second = 32 << 20;
/// This is enough for a number for each slice of each frame, in any real file.
constexpr uint64_t max_small_count = 1 << 22;

void receive_status(const Hdf5Connection& helper) {
  const std::string cause = helper.receive_text(max_text_size);
  if (!cause.empty()) throw BadData(printable(cause, max_cause_length));
}

/// Inflates no further than the end of the file that the superblock gives, which is its third address.
std::string inflate_file(Source& source) {
  std::string head(source.peek(head_size));
  head.resize(head_size);
  const size_t start = find_hdf5_superblock(head);
  const auto byte = [&](size_t offset) -> size_t { return static_cast<uint8_t>(head[start + offset]); };
  const size_t version = byte(8);
  const size_t width = std::min<size_t>(byte(version < 2 ? 13 : 9), 8);
  const size_t place = start + (version < 2 ? 24 + 4 * version : 12) + 2 * width;
  const auto end = load_number<uint64_t>(std::string_view(head).substr(place, width), std::endian::little);
  std::string bytes = inflate_rest(source, std::max<uint64_t>(start + end, head.size()));
  source.finish();
  return bytes;
}

}  // namespace

size_t find_hdf5_superblock(std::string_view head) {
  for (const size_t offset : {0, 512, 1024, 2048}) {
    if (head.size() > offset && head.substr(offset).starts_with("\x89HDF\r\n\x1a\n")) return offset;
  }
  return std::string_view::npos;
}

std::string hdf5_parent(const std::string& path) {
  return path.substr(0, std::max<size_t>(path.rfind('/'), 1));
}

Hdf5File::Hdf5File(Source& source)
    : progress_(source.progress()),
      program_(os::start_helper("isolens-read-hdf5")),
      helper_{*program_, progress_, least_timeout} {
  const std::string inflated = source.is_plain_file() ? "" : inflate_file(source);
  const uint64_t file_size = source.is_plain_file() ? source.max_remaining() : inflated.size();
  helper_.timeout += std::chrono::seconds(file_size / file_bytes_per_second);
  helper_.send_text(std::filesystem::absolute(source.path()).string());
  helper_.send_text(inflated);
  if (source.is_plain_file()) plain_path_ = std::filesystem::absolute(source.path());

  receive_status(helper_);
  for (auto left = helper_.receive<uint64_t>(); left > 0; --left) {
    const auto dataset = helper_.receive<Hdf5Dataset>();
    Hdf5Connection::check(dataset.rank <= Hdf5Dataset::max_rank &&
                          find_element_type(element_name(dataset.element)));
    datasets_.push_back({dataset, helper_.receive_text(max_text_size)});
  }
}

const Hdf5Entry* Hdf5File::find(std::string_view path) const {
  const auto found = std::ranges::find(datasets_, path, &Hdf5Entry::path);
  return found == datasets_.end() ? nullptr : &*found;
}

void Hdf5File::ask(Hdf5Request request, std::string_view path) const {
  helper_.send(request);
  helper_.send_text(path);
}

std::vector<Hdf5Dimension> Hdf5File::dimensions(const Hdf5Entry& entry) const {
  return within("dataset " + in_quotes(entry.path), [&] {
    ask(Hdf5Request::dimensions, entry.path);
    receive_status(helper_);
    std::vector<Hdf5Dimension> found;
    for (const uint64_t length : std::span(entry.shape).first(entry.rank))
      found.insert(found.begin(), helper_.receive_dimension(length));
    return found;
  });
}

void Hdf5File::receive_values(Hdf5Request request, const Hdf5Entry& entry, ElementType element,
                              std::span<std::byte> bytes, std::optional<ProgressSpan> span) const {
  // A slab may be the whole dataset, and empty space takes long to inflate for the little that it stores.
  Hdf5Connection patient = helper_;
  patient.timeout += std::chrono::seconds(bytes.size() / inflated_bytes_per_second);
  within("dataset " + in_quotes(entry.path), [&] {
    ask(request, entry.path);
    patient.send(element);
    for (size_t done = 0; done < bytes.size();) {
      receive_status(patient);
      const auto size = patient.receive<uint64_t>();
      Hdf5Connection::check(size > 0 && size <= bytes.size() - done);
      patient.receive_bytes(bytes.subspan(done, size));
      done += size;
      if (span) progress_.report(span->at(done, bytes.size()));
    }
  });
}

std::unique_ptr<std::byte[]> Hdf5File::values(const Hdf5Entry& entry, ElementType element,
                                              ProgressSpan span) const {
  size_t size = element.size;
  for (const uint64_t length : entry.sizes()) size *= length;
  within("dataset " + in_quotes(entry.path), [&] { require_memory(size); });
  auto bytes = os::allocate_large(size);
  receive_values(Hdf5Request::values, entry, element, {bytes.get(), size}, span);
  return bytes;
}

void Hdf5File::read_region(const Hdf5Entry& entry, const ArrayRegion& region, std::span<std::byte> values,
                           const Progress& progress) const {
  const Hdf5Connection helper{
      *program_, progress, helper_.timeout + std::chrono::seconds(values.size() / inflated_bytes_per_second)};
  within("dataset " + in_quotes(entry.path), [&] {
    ask(Hdf5Request::region, entry.path);
    for (size_t axis = entry.rank; axis-- > 0;) {
      helper.send(region.first[axis]);
      helper.send(region.sizes[axis]);
    }
    receive_status(helper);
    Hdf5Connection::check(helper.receive<uint64_t>() == values.size());
    helper.receive_bytes(values);
  });
}

std::vector<double> Hdf5File::numbers(const Hdf5Entry& entry) const {
  uint64_t count = 1;
  for (const uint64_t length : entry.sizes()) {
    if (length == 0) return {};
    if (length > max_small_count / count)
      refuse("dataset {} is past the limit of {} numbers", in_quotes(entry.path), max_small_count);
    count *= length;
  }
  std::vector<double> found(count);
  receive_values(Hdf5Request::values_or_fill, entry, float64_element,
                 std::as_writable_bytes(std::span(found)), std::nullopt);
  return found;
}

Hdf5Attribute Hdf5File::attribute(std::string_view path, std::string_view name) const {
  ask(Hdf5Request::attribute, path);
  helper_.send_text(name);
  receive_status(helper_);
  return helper_.receive_attribute();
}

std::vector<double> Hdf5File::attribute_numbers(std::string_view path, std::string_view name,
                                                const std::vector<double>& usual) const {
  std::vector<double> found = attribute(path, name).numbers;
  return found.size() == usual.size() ? found : usual;
}

}  // namespace isolens
