#include "io/open/sliced_array.h"

#include "io/open/arrays/components.h"
#include "io/open/memory_array.h"
#include "io/open/open_volume.h"

namespace isolens {

std::shared_ptr<const Volume> open_sliced_array(const std::string& name, ElementType element,
                                                const ArrayLevel& level, const ReadOptions& options,
                                                Progress& progress) {
  return open_with(name, progress, options, {}, [&](ReadRequest& request) {
    Volume volume(VolumeInfo{.name = name, .format = std::string(memory_array_format)});
    StoredArray stored{.element = element, .sizes = level.sizes};
    const Components components = choose_axes(stored, false, request, volume.warnings);
    attach_region_array(stored, {level}, volume);
    choose_component(volume, components, request);
    return volume;
  });
}

}  // namespace isolens
