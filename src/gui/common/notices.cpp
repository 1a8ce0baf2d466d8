#include "gui/common/notices.h"

#include <algorithm>
#include <utility>

#include "gui/common/text.h"

namespace isolens::gui {

void Notices::post(Notice::Kind kind, std::string_view topic, std::string_view title, std::string_view detail,
                   std::string_view offer) {
  Notice notice{kind,         std::string(topic), printable(title), printable(detail),
                std::nullopt, std::string(offer)};
  has_news_ |= std::ranges::none_of(notices_, [&](const Notice& shown) {
    return shown.topic == notice.topic && shown.title == notice.title && shown.detail == notice.detail;
  });
  dismiss(notice.topic);
  notices_.push_back(std::move(notice));
}

void Notices::dismiss(std::string_view topic) {
  std::erase_if(notices_, [gone = std::string(topic)](const Notice& notice) { return notice.topic == gone; });
}

std::optional<double> Notices::expire(double now) {
  std::erase_if(notices_, [&](const Notice& notice) { return notice.expiry && *notice.expiry <= now; });
  std::optional<double> next;
  for (Notice& notice : notices_) {
    if (notice.kind == Notice::Kind::error) continue;
    const double expiry =
        notice.expiry.value_or(now + (notice.offer.empty() ? lifetime_seconds : lifetime_of_offer));
    notice.expiry = expiry;
    if (!next || expiry < *next) next = expiry;
  }
  return next;
}

}  // namespace isolens::gui
