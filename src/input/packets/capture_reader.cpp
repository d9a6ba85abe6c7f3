#include <fmt/format.h>

#include <chrono>
#include <cstring>

#include "base/threads.h"
#include "densketch/error.h"
#include "input/arrow/arrays.h"
#include "input/arrow/encoders.h"
#include "input/packets/columns.h"
#include "input/packets/flows.h"
#include "input/packets/framing.h"
#include "input/text.h"

namespace densketch::input {
namespace {

using Clock = std::chrono::steady_clock;
using Part = std::shared_ptr<const std::vector<Traffic>>;

/// Both are small enough to stay in a core's cache.
constexpr std::size_t buffer_size = std::size_t{256} << 10;
constexpr std::size_t chunk_rows = 4096;

/// One pass over a capture. Packets are decoded as they are read, so that only their fields, and
/// not their bytes, go on to other threads.
class Pass {
 public:
  Pass(Source& source, const Request& request) : source_(source), request_(request) {
    if (request.flows) flows_.emplace(*request.flows);
  }

  /// The next rows: a chunk of them, or what a feed has given. Null after the last.
  Part next() {
    if (is_over_ && (!flows_ || flows_->is_empty())) return nullptr;
    auto rows = std::make_shared<std::vector<Traffic>>();
    rows->reserve(chunk_rows);
    try {
      flows_ ? read_flows(*flows_, *rows) : read_packets(*rows);
    } catch (const Error& error) {
      throw Error(fmt::format("packet {}: {}", packets_ + 1, error.what()));
    }
    return rows;
  }

  std::vector<std::string> take_notes() { return std::exchange(notes_, {}); }

 private:
  void read_packets(std::vector<Traffic>& rows) {
    is_dry_ = false;
    // Once a feed is dry, all that it gave must go now, as the next call may be long in coming.
    while (!is_over_ && (is_dry_ || rows.size() < chunk_rows)) {
      if (const std::optional<Frame> frame = framing_.next(unread_)) {
        add(*frame, rows);
      } else if (is_dry_) {
        return;
      } else {
        refill();
        is_dry_ = source_.is_dry();
      }
    }
  }

  void read_flows(FlowTable& flows, std::vector<Traffic>& rows) {
    // Many packets may make few flows, and progress should show all the same.
    constexpr int most_rounds = 16;
    const auto gather = [&](std::vector<Traffic>& packets) {
      for (Traffic& packet : packets) flows.add(packet, rows);
      packets.clear();
    };
    for (int round = 0; round < most_rounds && !is_over_ && rows.size() < chunk_rows; ++round) {
      for_each_task(2, [&](std::size_t i) { i == 0 ? gather(members_) : read_packets(ahead_); });
      std::swap(members_, ahead_);
      if (is_over_ || is_dry_) gather(members_);
      if (is_over_) tell_of_flows(flows);
      if (is_dry_) return follow_clock(flows, rows);
    }
    if (is_over_) flows.flush(chunk_rows, rows);
  }

  void add(const Frame& frame, std::vector<Traffic>& rows) {
    Traffic& packet = rows.emplace_back(frame.time, frame.time, 1, frame.wire_size);
    if (!decode_packet(frame.link, frame.bytes, packet) && unknown_links_++ == 0) {
      unknown_link_ = frame.link;
    }
    ++packets_;
    last_time_ = frame.time;
  }

  void refill() {
    const std::size_t kept = unread_.size();
    if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
    buffer_.resize(std::max(buffer_size, framing_.wanted()));
    const std::size_t fresh = source_.read_some(&buffer_[kept], buffer_.size() - kept);
    unread_ = {buffer_.data(), kept + fresh};
    if (fresh > 0) last_heard_ = Clock::now();
    if (fresh == 0 && !source_.is_dry()) finish();
  }

  /// Flows also end while no packet comes.
  void follow_clock(FlowTable& flows, std::vector<Traffic>& rows) {
    if (!request_.live && request_.interface.name.empty()) return;
    const std::chrono::duration<double> silence = Clock::now() - last_heard_;
    flows.expire(last_time_ + silence.count(), rows);
  }

  void tell_of(std::uint64_t count, std::string_view noun, const std::string& what) {
    if (count > 0) notes_.push_back(fmt::format(fmt::runtime(what), counted(count, noun)));
  }

  void finish() {
    is_over_ = true;
    if (source_.inlet().was_ended()) {
      notes_.push_back("stopped after " + counted(packets_, "packet"));
    } else if (!unread_.empty()) {
      if (request_.strict) throw Error("the capture is cut short");
      notes_.push_back("is cut short, after " + counted(packets_, "whole packet"));
    }
    tell_of(source_.inlet().dropped_packets(), "packet",
            "the system dropped {}, which came too fast");
    tell_of(unknown_links_, "packet",
            fmt::format("read only the time and size of {{}}, as link type {} is not known",
                        static_cast<int>(unknown_link_)));
  }

  void tell_of_flows(const FlowTable& flows) {
    tell_of(flows.strays(), "packet", "left {} without an IP header out of the flows");
    tell_of(flows.crowded_out(), "flow", "ended {} early for want of room; see --max-flows");
  }

  Source& source_;
  const Request& request_;
  std::string buffer_;
  std::string_view unread_;
  Framing framing_;
  std::optional<FlowTable> flows_;
  /// One thread gathers these packets into flows, while another reads ahead.
  std::vector<Traffic> members_;
  std::vector<Traffic> ahead_;
  bool is_dry_ = false;
  bool is_over_ = false;

  std::uint64_t packets_ = 0;
  double last_time_ = 0;
  Clock::time_point last_heard_ = Clock::now();
  std::uint64_t unknown_links_ = 0;
  Link unknown_link_ = {};
  std::vector<std::string> notes_;
};

class CaptureReader final : public Reader {
 public:
  CaptureReader(Source& source, const Request& request) : source_(source), request_(request) {
    layout_ = traffic_layout(request.flows.has_value());
  }

  Scan scan(const std::vector<Field>& fields) override {
    std::vector<Field> named = fields;
    for (Field& field : named) field.name = layout_.names[field.position];
    return scan_parts([named, is_copy = request_.purpose == Purpose::copy](const Part& rows) {
      return traffic_chunk(*rows, named, is_copy);
    });
  }

  Scan scan_whole() override {
    return scan_parts([&fields = layout_.declared](const Part& rows) {
      const auto keep = [&fields, rows](std::span<const std::size_t> which) {
        std::vector<Traffic> kept;
        kept.reserve(which.size());
        for (const std::size_t row : which) kept.push_back((*rows)[row]);
        const Chunk chunk = traffic_chunk(kept, fields, /*spell_all=*/true);
        return records_of(rows_of(chunk, fields), fields);
      };
      return Chunk{.rows = rows->size(), .keep = keep};
    });
  }

  Unpacker unpacker() const override { return typed_unpacker(layout_.names); }

 private:
  Scan scan_parts(const std::function<Chunk(const Part&)>& make_chunk) {
    const auto pass = std::make_shared<Pass>(source_, request_);
    return [this, pass, make_chunk]() -> std::optional<Task> {
      const Part rows = pass->next();
      if (!rows) return std::nullopt;
      const auto decode = [rows, make_chunk, notes = pass->take_notes()] {
        Chunk chunk = make_chunk(rows);
        chunk.notes = notes;
        return chunk;
      };
      return Task{decode, source_.progress()};
    };
  }

  Source& source_;
  const Request& request_;
};

}  // namespace

std::unique_ptr<Reader> open_capture(Source& source, const Request& request) {
  return std::make_unique<CaptureReader>(source, request);
}

}  // namespace densketch::input
