// Lets DCMTK read a Source, so that it sees through gzip and can be cancelled.
#pragma once

#include <dcmtk/dcmdata/dcistrma.h>

#include <utility>

#include "io/streams/source.h"

namespace isolens {

/// DCMTK may put back what it has read since its last mark, so those bytes are only peeked at.
class DcmtkStream final : public DcmInputStream {
 public:
  explicit DcmtkStream(Source& source) : DcmInputStream(nullptr), source_(source) {}

  /// Returns the source, moved on to where DCMTK has got.
  Source& source() {
    mark();
    return source_;
  }

  OFBool good() const override { return OFTrue; }
  OFCondition status() const override { return EC_Normal; }
  OFBool eos() override { return avail() == 0; }
  /// DCMTK asks only whether the header of an element is there.
  offile_off_t avail() override { return static_cast<offile_off_t>(next(longest_header).size()); }
  offile_off_t read(void* bytes, offile_off_t size) override {
    const size_t count = next(size).copy(static_cast<char*>(bytes), size);
    peeked_ += count;
    return static_cast<offile_off_t>(count);
  }
  offile_off_t skip(offile_off_t size) override {
    return static_cast<offile_off_t>(source().skip_up_to(size));
  }
  offile_off_t tell() const override { return static_cast<offile_off_t>(source_.position() + peeked_); }
  void mark() override {
    if (peeked_ > 0) source_.skip_up_to(std::exchange(peeked_, 0));
  }
  void putback() override { peeked_ = 0; }
  DcmInputStreamFactory* newFactory() const override { return nullptr; }

 private:
  static constexpr size_t longest_header = 12;

  std::string_view next(size_t size) { return source_.peek(peeked_ + size).substr(peeked_); }

  Source& source_;
  size_t peeked_ = 0;
};

}  // namespace isolens
