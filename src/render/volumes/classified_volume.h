#pragma once

#include <memory>
#include <optional>

#include "kernels/backend.h"
#include "kernels/shared/march/volume_ray.h"
#include "render/volumes/field_cache.h"

namespace isolens {

/// `bins` lie evenly over `span`, which is in the volume's values.
kernels::TransferTable transfer_table(const kernels::TransferBin* bins, const PreparedField& field,
                                      const glm::dvec2& span);

/// `clearances` has room for twice the macro cells, and gets the result in its first half.
void queue_clearances(kernels::Backend& backend, const kernels::MacroGrid& cells,
                      const kernels::TransferTable& table, uint8_t* clearances);

/// What follows from one volume's transfer function: its table, its clear space and its shadows. Each is made
/// again only when what it depends on has changed.
class ClassifiedVolume {
 public:
  explicit ClassifiedVolume(kernels::Backend& backend) : backend_(backend) {}

  /// Fills in those parts of `volume`, whose field, macro cells and kept part are set. Waits for its work.
  void prepare(const VolumeDraw& draw, const std::shared_ptr<const PreparedField>& field,
               const kernels::Float3& toward_key, kernels::MarchedVolume& volume);

 private:
  struct Classification {
    Transfer transfer;
    double gamma = 1;
    bool is_composite = false;

    bool operator==(const Classification&) const = default;
  };

  void prepare_shadows(const Volume& source, const kernels::Float3& toward_key,
                       kernels::MarchedVolume& volume);

  kernels::Backend& backend_;
  std::weak_ptr<const PreparedField> field_;
  std::optional<Classification> classification_;
  std::optional<kernels::KeptPart> shadowed_part_;
  kernels::Float3 shadowed_from_{};
  kernels::Buffer<kernels::TransferBin> bins_{backend_.memory()};
  kernels::Buffer<uint8_t> clearances_{backend_.memory()};
  kernels::Buffer<float> node_depths_{backend_.memory()};
  kernels::Buffer<uint32_t> node_light_{backend_.memory()};
};

}  // namespace isolens
