#include "io/formats/crystallography/mtz.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstring>
#include <gemmi/fourier.hpp>
#include <gemmi/mtz.hpp>

#include "io/decode/geometry.h"
#include "io/decode/message.h"
#include "io/formats/crystallography/whole_file.h"
#include "io/formats/map_axes.h"
#include "io/open/first_views.h"
#include "kernels/shared/maths/elementary.h"
#include "volume/levels/first_level.h"

/// The FFT would take its twiddle factors from the system's maths library, which each system rounds in its
/// own way.
template <>
pocketfft::detail::cmplx<double> pocketfft::detail::sincos_2pibyn<float>::calc(size_t x, size_t n,
                                                                               double /*ang*/) {
  const auto [sine, cosine] = isolens::kernels::sincos_turns(static_cast<double>(x) / static_cast<double>(n));
  return {cosine, sine};
}

namespace isolens {
namespace {

/// Three samples for each length of the resolution give smooth surfaces.
constexpr double sample_rate = 3;

struct Coefficients {
  const gemmi::Mtz::Column* amplitude;
  const gemmi::Mtz::Column* phase;

  std::string name() const { return printable(amplitude->label + "," + phase->label); }
  bool is_main() const { return is_one_of(amplitude->label, "FWT 2FOFCWT"); }
  bool is_difference() const { return is_one_of(amplitude->label, "DELFWT FOFCWT"); }
};

gemmi::Mtz parse_mtz(const std::string& bytes) {
  const auto parse = [&](const auto& read) {
    gemmi::Mtz mtz;
    gemmi::MemoryStream stream(bytes.data(), bytes.size());
    through_gemmi([&] { read(mtz, stream); });
    return mtz;
  };
  // gemmi makes room for all that lies before the header, wherever the file says that this is. The place is
  // counted in words from 1, and the first 20 words are the file's own start.
  constexpr int64_t word_size = 4;
  constexpr int64_t first_place = 21;
  const int64_t place = parse([](auto& mtz, auto& stream) { mtz.read_first_bytes(stream); }).header_offset;
  if (place < first_place || place > std::ssize(bytes) / word_size)
    throw BadData("its header is not where it says, so it is damaged or cut short");

  const gemmi::Mtz header = parse([](auto& mtz, auto& stream) { mtz.read_stream(stream, false); });
  if (header.nreflections < 0 || header.nreflections * std::ssize(header.columns) > place - first_place) {
    refuse("its header lists {} reflections of {} columns, but it holds {} numbers", header.nreflections,
           header.columns.size(), place - first_place);
  }
  return parse([](auto& mtz, auto& stream) { mtz.read_stream(stream, true); });
}

/// Each phase goes with the nearest amplitude before it. The usual two maps come first.
std::vector<Coefficients> find_coefficients(const gemmi::Mtz& mtz) {
  std::vector<Coefficients> found;
  const gemmi::Mtz::Column* amplitude = nullptr;
  std::vector<std::string> labels;
  for (const gemmi::Mtz::Column& column : mtz.columns) {
    if (column.type == 'F') amplitude = &column;
    if (column.type == 'P' && amplitude != nullptr) found.push_back({amplitude, &column});
    labels.push_back(printable(column.label));
  }
  if (found.empty())
    refuse("it has no phases, so it gives no map; its columns are {}",
           fmt::to_string(fmt::join(labels, ", ")));
  std::ranges::stable_sort(found, {}, [](const Coefficients& pair) {
    return pair.is_main() ? 0 : pair.is_difference() ? 1 : 2;
  });
  return found;
}

std::vector<Coefficients> choose_maps(std::vector<Coefficients> all, ReadRequest& request, Volume& volume) {
  const auto difference = std::ranges::find_if(all, &Coefficients::is_difference);
  const bool has_both = all.front().is_main() && difference != all.end();
  Alternatives alternatives;
  if (has_both) alternatives.push_back({"maps", "the 2Fo-Fc map and the difference map"});
  for (const Coefficients& pair : all) alternatives.push_back({pair.name(), ""});
  const size_t chosen = all.front().is_main()
                            ? request.choose("array", std::move(alternatives))
                            : request.choose_or_warn("array", std::move(alternatives), 0,
                                                     "pairs of amplitudes and phases", volume.warnings);
  if (has_both && chosen == 0) return {all.front(), *difference};
  return {all[chosen - (has_both ? 1 : 0)]};
}

/// Systems round the sines of the phases differently in the last bit. Taken as doubles and then rounded, they
/// give Windows and Linux the same floats.
gemmi::FPhiGrid<float> structure_factors(const gemmi::MtzDataProxy& data, const Coefficients& pair,
                                         const std::array<int, 3>& size) {
  const gemmi::FPhiProxy<gemmi::MtzDataProxy> coefficients(data, pair.amplitude->idx, pair.phase->idx);
  const gemmi::FPhiGrid<double> precise = gemmi::get_f_phi_on_grid<double>(coefficients, size, true);
  gemmi::FPhiGrid<float> grid;
  gemmi::initialize_hkl_grid(grid, data, size, true, gemmi::AxisOrder::XYZ);
  std::ranges::transform(precise.data, grid.data.begin(),
                         [](const std::complex<double>& factor) { return std::complex<float>(factor); });
  return grid;
}

/// These are the levels and colours that crystallographers are used to.
void suggest_levels(const Coefficients& pair, int frame, Volume& volume) {
  const FrameVoxels held = volume.load_frame(frame);
  double squares = 0;
  for (const float value :
       std::span(static_cast<const float*>(held.voxels().data), volume.voxels_per_frame()))
    squares += 1.0 * value * value;
  const double sigma = std::sqrt(squares / static_cast<double>(volume.voxels_per_frame()));
  const auto level = [&](double sigmas) {
    return to_number<double>(fmt::format("{:.3g}", sigmas * sigma)).value_or(0);
  };
  if (pair.is_difference()) {
    volume.preset_surfaces.push_back({level(3), Inside::above, missing_density_colour, frame});
    volume.preset_surfaces.push_back({level(-3), Inside::below, excess_density_colour, frame});
  } else {
    volume.preset_surfaces.push_back({level(1.5), Inside::above, negative_colour, frame});
  }
}

}  // namespace

Volume read_mtz(Source& source, ReadRequest& request) {
  gemmi::Mtz mtz = parse_mtz(read_whole_file(source));
  Volume volume;
  const std::vector<Coefficients> maps = choose_maps(find_coefficients(mtz), request, volume);
  if (mtz.spacegroup == nullptr || mtz.columns.size() < 5 || !mtz.is_merged() || mtz.data.empty())
    throw BadData("it needs a known space group, and merged reflections");
  // The grid is as large as the indices say, so a wild one must not get that far.
  constexpr float largest_index = 2000;
  for (size_t row = 0; row < mtz.data.size(); row += mtz.columns.size()) {
    if (!std::all_of(&mtz.data[row], &mtz.data[row + 3],
                     [](float index) { return std::abs(index) <= largest_index; }))
      refuse("reflection {} has an index past the limit of {}", row / mtz.columns.size() + 1, largest_index);
  }
  // A file may mark what is missing with a number in place of NaN. The first three columns are the indices.
  for (size_t place = 0; place < mtz.data.size(); ++place) {
    if (mtz.data[place] == mtz.valm && place % mtz.columns.size() >= 3) mtz.data[place] = NAN;
  }
  const gemmi::UnitCell& cell = mtz.cell;
  const gemmi::MtzDataProxy data{mtz};
  const std::array<int, 3> size =
      through_gemmi([&] { return gemmi::get_size_for_hkl(data, {0, 0, 0}, sample_rate); });
  set_grid({.element = {ElementType::Kind::real, 4},
            .sizes = {1ULL * size[0], 1ULL * size[1], 1ULL * size[2], maps.size()}},
           volume);
  require_memory(volume.bytes_per_frame() * (maps.size() + 3));
  std::byte* const voxels = volume.allocate_voxels();
  for (size_t frame = 0; frame < maps.size(); ++frame) {
    source.progress().check();
    const gemmi::Grid<float> grid = through_gemmi(
        [&] { return gemmi::transform_f_phi_grid_to_map(structure_factors(data, maps[frame], size)); });
    std::memcpy(voxels + frame * volume.bytes_per_frame(), grid.data.data(), volume.bytes_per_frame());
    volume.frame_names.push_back(maps[frame].name());
  }
  for (size_t frame = 0; frame < maps.size(); ++frame)
    suggest_levels(maps[frame], static_cast<int>(frame), volume);
  place_volume(volume, cell_directions({cell.alpha, cell.beta, cell.gamma}, volume.warnings) *
                           grid_placement(glm::dvec3(cell.a, cell.b, cell.c) / glm::dvec3(volume.dims),
                                          volume.warnings));
  volume.units = "angstrom";
  volume.is_periodic = true;
  // The map fills its cell, so its symmetry has nothing to add.
  volume.crystal = CrystalGrid{.sampling = volume.dims};
  volume.quantity = Quantity::crystal_density;
  volume.suggested_view = molecular_view;
  return volume;
}

}  // namespace isolens
