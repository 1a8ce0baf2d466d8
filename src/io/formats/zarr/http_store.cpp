#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <thread>
#include <utility>

#include "base/idle_pool.h"
#include "base/os/certificates.h"
#include "base/turn.h"
#include "base/version.h"
#include "io/decode/message.h"
#include "io/decode/text.h"
#include "io/formats/zarr/store.h"

namespace isolens::zarr {
namespace {

constexpr ptrdiff_t most_requests_at_once = 16;
constexpr long connect_seconds = 10;
/// A transfer is given up once nothing has come for this long.
constexpr long silent_seconds = 20;
constexpr long most_redirects = 5;
/// A request that fails in a way that may pass is tried again after each of these pauses.
constexpr std::array retry_pauses{std::chrono::milliseconds(200), std::chrono::milliseconds(1000)};

// NOLINTNEXTLINE(performance-enum-size): libcurl gives the status as a long.
enum Status : long {
  ok = 200,
  partial = 206,
  forbidden = 403,
  not_found = 404,
  request_timeout = 408,
  too_many_requests = 429,
  first_server_error = 500
};

using CurlHandle = std::unique_ptr<CURL, void (*)(CURL*)>;

/// One try at a request. libcurl is C, so no exception may pass through it.
struct Transfer {
  CURL* handle;
  const Wanted& wanted;
  const Progress& progress;
  std::vector<std::byte> bytes;
  /// A server may ignore a range. These say how much of its answer is then passed over, and whether the rest
  /// is needed.
  std::optional<uint64_t> to_skip;
  bool is_complete = false;
  std::exception_ptr failure;

  long status() const {
    long code = 0;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &code);
    return code;
  }

  /// Returns false to end the transfer.
  bool take(std::span<const std::byte> piece) {
    // The text of an error is of no use, and might never end.
    if (status() != ok && status() != partial) return false;
    if (!wanted.is_whole() && status() == ok) {
      curl_off_t length = -1;
      curl_easy_getinfo(handle, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
      if (length < 0) throw BadData("the server gives neither the range that was asked for, nor a length");
      const uint64_t skipped =
          std::min<uint64_t>(to_skip.value_or(wanted.within(length).first), piece.size());
      to_skip = to_skip.value_or(wanted.within(length).first) - skipped;
      piece = piece.subspan(skipped, std::min(piece.size() - skipped, wanted.size - bytes.size()));
    }
    if (piece.size() > wanted.size - bytes.size()) refuse("it is past the limit of {} bytes", wanted.size);
    bytes.insert(bytes.end(), piece.begin(), piece.end());
    is_complete = to_skip && bytes.size() == wanted.size;
    return !is_complete;
  }

  static size_t on_bytes(const char* data, size_t /*one*/, size_t count, void* self) {
    auto& transfer = *static_cast<Transfer*>(self);
    try {
      if (transfer.take(std::as_bytes(std::span(data, count)))) return count;
    } catch (...) {
      transfer.failure = std::current_exception();
    }
    return CURL_WRITEFUNC_ERROR;
  }

  static int on_progress(void* self, curl_off_t /*expected*/, curl_off_t /*received*/, curl_off_t /*to_send*/,
                         curl_off_t /*sent*/) {
    return static_cast<Transfer*>(self)->progress.is_cancelled() ? 1 : 0;
  }
};

bool may_pass(CURLcode result, long status) {
  if (status >= first_server_error || status == request_timeout || status == too_many_requests) return true;
  constexpr std::array passing{CURLE_COULDNT_CONNECT, CURLE_OPERATION_TIMEDOUT, CURLE_PARTIAL_FILE,
                               CURLE_GOT_NOTHING,     CURLE_SEND_ERROR,         CURLE_RECV_ERROR,
                               CURLE_HTTP2,           CURLE_HTTP2_STREAM};
  return std::ranges::count(passing, result) > 0;
}

CurlHandle new_handle() {
  CurlHandle handle(curl_easy_init(), curl_easy_cleanup);
  if (!handle) throw std::bad_alloc();
  const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(handle.get(), option, value); };
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_REDIR_PROTOCOLS_STR, "http,https");
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_MAXREDIRS, most_redirects);
  set(CURLOPT_CONNECTTIMEOUT, connect_seconds);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, silent_seconds);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_USERAGENT, fmt::format("isolens/{}", program_version()).c_str());
  set(CURLOPT_WRITEFUNCTION, &Transfer::on_bytes);
  set(CURLOPT_XFERINFOFUNCTION, &Transfer::on_progress);
  if (const auto certificates = os::trusted_certificates())
    set(CURLOPT_CAINFO, certificates->string().c_str());
  return handle;
}

/// A handle keeps its connection open for the next request.
struct Connection {
  CurlHandle handle = new_handle();
};

/// A cache on the way may answer with another range, whose bytes would pass for those of an uncompressed
/// chunk.
void check_range(CURL* handle, const Wanted& wanted) {
  curl_header* range = nullptr;
  if (wanted.kind == Wanted::Kind::range &&
      curl_easy_header(handle, "Content-Range", 0, CURLH_HEADER, -1, &range) == CURLHE_OK &&
      !std::string_view(range->value).starts_with(fmt::format("bytes {}-", wanted.offset)))
    refuse("the server sent {}, and not those from {} on", printable(range->value), wanted.offset);
}

class HttpStore final : public Store {
 public:
  explicit HttpStore(const std::string& url)
      : base_(url.substr(0, url.find_first_of("?#"))),
        query_(url.substr(base_.size(), url.find('#') - base_.size())) {
    while (base_.ends_with('/')) base_.pop_back();
  }

  std::optional<std::vector<std::byte>> get(const std::string& key, const Wanted& wanted,
                                            const Progress& progress) const override {
    const Turn turn(turns_);
    std::optional<std::vector<std::byte>> bytes;
    connections_.lend(
        [&](Connection& own) { bytes = fetch(own.handle.get(), url_of(key), wanted, progress); });
    return bytes;
  }

  bool is_remote() const override { return true; }

 private:
  /// Each part is escaped, so that a key cannot spell ".." or a query in a way that only the server reads.
  std::string url_of(const std::string& key) const {
    std::string url = base_;
    for (const std::string_view part : split_words(key, "/")) {
      const std::unique_ptr<char, void (*)(void*)> escaped(
          curl_easy_escape(nullptr, std::string(part).c_str(), 0), curl_free);
      if (!escaped) throw std::bad_alloc();
      url.append("/").append(escaped.get());
    }
    return url + query_;
  }

  static std::optional<std::vector<std::byte>> fetch(CURL* handle, const std::string& url,
                                                     const Wanted& wanted, const Progress& progress) {
    const std::string range = wanted.kind == Wanted::Kind::last
                                  ? fmt::format("-{}", wanted.size)
                                  : fmt::format("{}-{}", wanted.offset, wanted.offset + wanted.size - 1);
    curl_easy_setopt(handle, CURLOPT_URL, url.c_str());
    curl_easy_setopt(handle, CURLOPT_RANGE, wanted.is_whole() ? nullptr : range.c_str());
    // Metadata may have been uploaded compressed. A chunk must come as it is stored.
    curl_easy_setopt(handle, CURLOPT_ACCEPT_ENCODING,
                     wanted.kind == Wanted::Kind::all_if_known ? "" : nullptr);
    for (size_t tries = 0;; ++tries) {
      progress.check();
      Transfer transfer{handle, wanted, progress};
      curl_easy_setopt(handle, CURLOPT_WRITEDATA, &transfer);
      curl_easy_setopt(handle, CURLOPT_XFERINFODATA, &transfer);
      const CURLcode result = curl_easy_perform(handle);
      progress.check();
      if (transfer.failure) std::rethrow_exception(transfer.failure);
      const long status = transfer.status();
      if (status == not_found || (status == forbidden && wanted.kind == Wanted::Kind::all_if_known))
        return std::nullopt;
      const bool is_answer = status == ok || (status == partial && !wanted.is_whole());
      if (is_answer && (result == CURLE_OK || transfer.is_complete)) {
        if (status == partial) check_range(handle, wanted);
        if (!wanted.is_whole() && transfer.bytes.size() != wanted.size)
          refuse("it is truncated: the server sent {} of the {} bytes that are needed", transfer.bytes.size(),
                 wanted.size);
        return std::move(transfer.bytes);
      }
      if (tries == retry_pauses.size() || !may_pass(result, status)) {
        if (is_answer || (result != CURLE_OK && result != CURLE_WRITE_ERROR))
          refuse("it could not be fetched: {}", curl_easy_strerror(result));
        refuse("the server answered with status {}", status);
      }
      std::this_thread::sleep_for(retry_pauses.at(tries));
    }
  }

  std::string base_, query_;
  mutable std::counting_semaphore<> turns_{most_requests_at_once};
  mutable IdlePool<Connection> connections_;
};

}  // namespace

std::shared_ptr<const Store> http_store(const std::string& url) {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  if (started != CURLE_OK) refuse("libcurl cannot start: {}", curl_easy_strerror(started));
  return std::make_shared<HttpStore>(url);
}

}  // namespace isolens::zarr
