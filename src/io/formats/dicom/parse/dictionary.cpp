#include "io/formats/dicom/parse/dictionary.h"

#include <algorithm>
#include <array>

#include "base/lower_case.h"

namespace isolens {
namespace {

using enum DicomTag;
using enum DicomRole;

constexpr DicomEntry sequence(uint32_t tag, DicomRole role) {
  return {static_cast<DicomTag>(tag), EVR_SQ, role};
}

constexpr auto public_entries = std::to_array<DicomEntry>({
    {media_class, EVR_UI},
    {transfer_syntax, EVR_UI},
    {character_set, EVR_CS},
    {image_type, EVR_CS},
    {storage_class, EVR_UI},
    {instance_uid, EVR_UI},
    {acquisition_date, EVR_DA},
    {acquisition_time, EVR_TM},
    {modality, EVR_CS},
    {manufacturer, EVR_LO},
    {series_description, EVR_LO},
    {frame_type, EVR_CS},
    {complex_component, EVR_CS},
    {slice_thickness, EVR_DS},
    {tube_voltage, EVR_DS},
    {repetition_time, EVR_DS},
    {echo_time, EVR_DS},
    {inversion_time, EVR_DS},
    {echo_number, EVR_IS},
    {slice_spacing, EVR_DS},
    {trigger_time, EVR_DS},
    {frame_time, EVR_DS},
    {convolution_kernel, EVR_SH},
    {receive_coil, EVR_SH},
    {flip_angle, EVR_DS},
    {frame_date_time, EVR_DT},
    {diffusion_directionality, EVR_CS},
    sequence(0x00189076, flattened),  // DiffusionGradientDirectionSequence
    {effective_echo_time, EVR_FD},
    {b_value, EVR_FD},
    {gradient_direction, EVR_FD},
    sequence(0x00189114, functional_group),  // MREchoSequence
    sequence(0x00189117, flattened),         // MRDiffusionSequence
    sequence(0x00189118, functional_group),  // CardiacSynchronizationSequence
    sequence(0x00189226, functional_group),  // MRImageFrameTypeSequence
    sequence(0x00189251, functional_group),  // MRArterialSpinLabelingSequence
    {spin_labelling, EVR_CS},
    {series_uid, EVR_UI},
    {series_number, EVR_IS},
    {acquisition_number, EVR_IS},
    {instance_number, EVR_IS},
    {position, EVR_DS},
    {orientation, EVR_DS},
    {temporal_position, EVR_IS},
    {image_comments, EVR_LT},
    {stack_id, EVR_SH},
    sequence(0x00209111, functional_group),  // FrameContentSequence
    sequence(0x00209113, functional_group),  // PlanePositionSequence
    sequence(0x00209116, functional_group),  // PlaneOrientationSequence
    {temporal_index, EVR_UL},
    {trigger_delay, EVR_FD},
    {frame_acquisition_number, EVR_US},
    {dimension_indices, EVR_UL},
    {concatenation_uid, EVR_UI},
    {samples_per_pixel, EVR_US},
    {photometric, EVR_CS},
    {planar_configuration, EVR_US},
    {frame_count, EVR_IS},
    {rows, EVR_US},
    {columns, EVR_US},
    {pixel_spacing, EVR_DS},
    {bits_allocated, EVR_US},
    {bits_stored, EVR_US},
    {high_bit, EVR_US},
    {pixel_representation, EVR_US},
    {padding_value, EVR_US},
    {rescale_intercept, EVR_DS},
    {rescale_slope, EVR_DS},
    {modality_table, EVR_SQ, presence},
    sequence(0x00289110, functional_group),  // PixelMeasuresSequence
    sequence(0x00289145, functional_group),  // PixelValueTransformationSequence
    {mappings, EVR_SQ, first_item},
    {mapping_label, EVR_SH},
    {mapping_intercept, EVR_FD},
    {mapping_slope, EVR_FD},
    sequence(0x00540022, flattened),  // DetectorInformationSequence
    {slice_vector, EVR_US},
    {image_index, EVR_US},
    {segmentation_type, EVR_CS},
    sequence(0x00620002, segments),
    {segment_number, EVR_US},
    {segment_label, EVR_LO},
    sequence(0x0062000a, functional_group),  // SegmentIdentificationSequence
    {referenced_segment, EVR_US},
    {segment_colour, EVR_US},
    {greatest_fraction, EVR_US},
    {frame_offsets, EVR_DS},
    {dose_scaling, EVR_DS},
    sequence(0x52009229, shared_groups),
    sequence(0x52009230, frame_groups),
});
static_assert(std::ranges::is_sorted(public_entries, {}, &DicomEntry::tag));

struct PrivateEntry {
  /// The creator's name is in lower case here, because files differ in how they capitalise it.
  std::string_view creator;
  DicomEntry entry;
};

// dcm2niix's notes on each vendor say what these mean.
constexpr auto private_entries = std::to_array<PrivateEntry>({
    {"gems_acqu_01", {ge_run_number, EVR_SL}},
    {"gems_acqu_01", {ge_gradient_x, EVR_DS}},
    {"gems_acqu_01", {ge_gradient_y, EVR_DS}},
    {"gems_acqu_01", {ge_gradient_z, EVR_DS}},
    {"gems_parm_01", {ge_component, EVR_SS}},
    {"gems_parm_01", {ge_b_value, EVR_IS}},
    {"philips imaging dd 001", {philips_b_value, EVR_FL}},
    {"philips imaging dd 001", {philips_diffusion_direction, EVR_CS}},
    {"philips imaging dd 001", {philips_phase_number, EVR_IS}},
    {"philips mr imaging dd 001", {philips_scale_slope, EVR_FL}},
    {"philips mr imaging dd 001", {philips_gradient_x, EVR_FL}},
    {"philips mr imaging dd 001", {philips_gradient_y, EVR_FL}},
    {"philips mr imaging dd 001", {philips_gradient_z, EVR_FL}},
    {"philips mr imaging dd 005", {philips_private_position, EVR_SQ, spare_position}},
    {"philips mr imaging dd 005", {philips_b_value_number, EVR_IS}},
    {"philips mr imaging dd 005", {philips_gradient_number, EVR_IS}},
    {"philips mr imaging dd 005", {philips_spin_labelling, EVR_CS}},
    {"philips mr imaging dd 006", {philips_diffusion_order, EVR_IS}},
    {"siemens mr header", {siemens_mosaic_count, EVR_US}},
    {"siemens mr header", {siemens_b_value, EVR_IS}},
    {"siemens mr header", {siemens_gradient_direction, EVR_FD}},
    {"siemens mr sdi 02", {siemens_counters, EVR_LO}},
    {"siemens mr sdi 02", {siemens_image_type, EVR_CS}},
    {"siemens mr sdi 02", sequence(0x002111fe, functional_group)},
    {"siemens csa header", {siemens_image_header, EVR_OB}},
    {"image private header", {uih_actual_b_value, EVR_FD}},
    {"image private header", {uih_b_value, EVR_FD}},
    {"image private header", {uih_gradient_direction, EVR_FD}},
    {"image private header", {uih_tile_count, EVR_DS}},
    {"image private header", sequence(0x00651051, tiles)},
});

}  // namespace

const DicomEntry* find_dicom_entry(uint32_t tag, std::string_view creator) {
  const bool is_private = (tag >> 16) % 2 == 1;
  if (!is_private) {
    const auto wanted = static_cast<DicomTag>(tag);
    const auto* const entry = std::ranges::lower_bound(public_entries, wanted, {}, &DicomEntry::tag);
    return entry != public_entries.end() && entry->tag == wanted ? entry : nullptr;
  }
  constexpr uint32_t all_but_block = 0xffff00ff;
  for (const auto& [owner, entry] : private_entries) {
    const auto usual = static_cast<uint32_t>(entry.tag);
    if ((usual & all_but_block) != (tag & all_but_block)) continue;
    if (creator.empty() ? usual == tag : lower_case(creator) == owner) return &entry;
  }
  return nullptr;
}

}  // namespace isolens
