#include "io/formats/vtk/xml.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/formats/header_limits.h"
#include "io/formats/vtk/grid.h"
#include "io/formats/vtk/mask.h"
#include "io/formats/vtk/xml_elements.h"
#include "io/formats/vtk/xml_file.h"
#include "io/formats/vtk/xml_pieces.h"
#include "io/open/arrays/components.h"
#include "io/open/arrays/data_files.h"
#include "io/open/sequences/frame_stack.h"

namespace isolens {
namespace {

/// Returns the element that the file's type names, which must be there.
pugi::xml_node dataset_of(const VtkXmlFile& file, std::string_view allowed_types) {
  const std::string_view type = attribute_text(file.root(), "type");
  if (!is_one_of(lower_case(type), allowed_types)) reject_vtk_dataset(type);
  const pugi::xml_node dataset = child_named(file.root(), type);
  if (!dataset) refuse("its XML has no {} element", printable(type));
  return dataset;
}

template <class Use>
auto with_named_file(const std::filesystem::path& owner, const std::string& name, ReadRequest& request,
                     Progress& progress, Use use) {
  const std::filesystem::path path = locate_data_file(owner, name);
  request.stamp(path);
  return in_data_file(in_quotes(name), [&] {
    Source source = open_unpacked(path, progress);
    VtkXmlFile file(source);
    return use(file, source);
  });
}

Components components_of(pugi::xml_node node, const VtkArray& array) {
  Components components{.count = array.components, .prefers_magnitude = true};
  components.channels.resize(array.components);
  constexpr std::string_view prefix = "ComponentName";
  for (const pugi::xml_attribute attribute : node.attributes()) {
    const std::string_view key = attribute.name();
    const auto index =
        key.starts_with(prefix) ? to_number<uint64_t>(key.substr(prefix.size())) : std::nullopt;
    if (index && *index < array.components) components.channels[*index].name = printable(attribute.value());
  }
  return components;
}

bool has_other_steps(const std::vector<VtkArray>& arrays, const VtkArray& array) {
  return std::ranges::any_of(arrays, [&](const VtkArray& other) {
    return other.name == array.name && other.time_steps != array.time_steps;
  });
}

/// The pieces of a .pvti may have masks that it does not declare, and those would turn integers into reals.
bool may_have_masks(const VtkArrayList& list, size_t chosen, const std::vector<pugi::xml_node>& pieces,
                    bool is_parallel) {
  return (is_parallel && list.arrays[chosen].element.kind != ElementType::Kind::real) ||
         has_vtk_masks(list.arrays) || std::ranges::any_of(pieces, [](pugi::xml_node piece) {
           return has_vtk_masks(list_vtk_arrays(piece, "").arrays);
         });
}

Volume read_image(VtkXmlFile& file, const Source& source, ReadRequest& request) {
  const pugi::xml_node image = dataset_of(file, "imagedata pimagedata rectilineargrid prectilineargrid");
  const bool is_parallel = is_named(image, "PImageData") || is_named(image, "PRectilinearGrid");
  VtkGrid grid = parse_vtk_grid(image);
  checked_size(grid.describe({}));
  if (lower_case(image.name()).ends_with("grid")) grid.coordinates.emplace();
  if (!is_parallel) add_vtk_coordinates(file, image, grid);
  const std::vector<pugi::xml_node> pieces = children_named(image, "Piece");
  if (pieces.empty()) throw BadData("its XML has no Piece element");
  const VtkArrayList list = is_parallel ? list_vtk_arrays(image, "P") : list_vtk_arrays(pieces[0], "");
  const bool is_asked_for = request.has("array");
  const size_t chosen = choose_vtk_array(list.arrays, request);
  VtkAssembly assembly(grid, list.arrays[chosen]);
  Volume volume;
  const bool needs_values = !describe_vtk_only(
      grid.describe(list.arrays[chosen]), may_have_masks(list, chosen, pieces, is_parallel), request, volume);
  within("array " + in_quotes(list.arrays[chosen].name), [&] {
    if (!is_parallel && !needs_values) return;
    if (!is_parallel && pieces.size() == 1) return assembly.add(file, pieces[0], list.nodes[chosen], {});
    if (!is_parallel) return assembly.add_all(file, image, {});
    for (size_t i = 0; i < pieces.size(); ++i) {
      const std::string name(attribute_text(pieces[i], "Source"));
      if (name.empty()) continue;
      with_named_file(
          source.path(), name, request, source.progress(), [&](VtkXmlFile& part, const Source& /*source*/) {
            const pugi::xml_node dataset =
                dataset_of(part, grid.coordinates ? "rectilineargrid" : "imagedata");
            add_vtk_coordinates(part, dataset, grid);
            if (!needs_values) return;
            assembly.add_all(part, dataset,
                             {ProgressSpan().at(i, pieces.size()), ProgressSpan().at(i + 1, pieces.size())});
          });
    }
  });
  if (needs_values) assembly.finish(volume, source.progress());
  const VtkArray& array = list.arrays[chosen];
  grid.place(array, volume);
  choose_component(volume, components_of(list.nodes[chosen], array), request);
  if (!is_asked_for && has_other_steps(list.arrays, array))
    volume.warnings.emplace_back("it holds several time steps; the first is used, and --array picks another");
  return volume;
}

Volume read_collection(pugi::xml_node collection, const Source& source, ReadRequest& request) {
  std::map<uint64_t, std::multimap<double, std::string>> parts;
  for (const pugi::xml_node dataset : children_named(collection, "DataSet")) {
    parts[attribute_count(dataset, "part", 0, max_header_number)].emplace(
        attribute_numbers(dataset, "timestep", {0})[0], attribute_text(dataset, "file"));
  }
  if (parts.empty()) throw BadData("its collection lists no file");
  Alternatives alternatives;
  for (const auto& [part, steps] : parts) {
    alternatives.push_back({std::to_string(part), fmt::format("{} time step(s) from {}", steps.size(),
                                                              in_quotes(steps.begin()->second))});
  }
  std::vector<std::string> warnings;
  const size_t chosen = request.choose_or_warn("series", alternatives, 0, "parts", warnings);
  std::vector<std::string> files;
  std::vector<std::string> times;
  for (const auto& [time, name] : std::next(parts.begin(), static_cast<ptrdiff_t>(chosen))->second) {
    files.push_back(name);
    times.push_back(fmt::format("time {}", time));
  }
  const auto read_step = [files, owner = std::filesystem::absolute(source.path())](
                             size_t step, ReadRequest& options, Progress& progress) {
    return with_named_file(owner, files[step], options, progress, [&](VtkXmlFile& file, const Source& part) {
      return read_image(file, part, options);
    });
  };
  Volume volume = stack_frames(times, request, source.progress(), read_step);
  std::ranges::move(warnings, std::back_inserter(volume.warnings));
  return volume;
}

}  // namespace

bool is_vtk_xml(std::string_view head) {
  return without_lead_in(head).starts_with('<') && lower_case(head).find("<vtkfile") != std::string::npos;
}

Volume read_vtk_xml(Source& source, ReadRequest& request) {
  VtkXmlFile file(source);
  const pugi::xml_node dataset =
      dataset_of(file, "imagedata pimagedata rectilineargrid prectilineargrid collection");
  return is_named(dataset, "Collection") ? read_collection(dataset, source, request)
                                         : read_image(file, source, request);
}

}  // namespace isolens
