#pragma once

#include "analysis/change/clock.h"
#include "analysis/change/flagger.h"
#include "analysis/change/silence.h"
#include "analysis/change/stream.h"
#include "densketch/change.h"

namespace densketch {

struct ChangeDetector::State {
  /// Checks the arguments.
  State(Schema columns, const ChangeOptions& chosen);

  change::Setting setting(bool is_trusted);
  std::vector<Event> take(const Batch& batch, std::span<const TextColumn> texts, bool is_trusted);
  void close_window(change::Pace pace, change::Setting& setting);
  /// Once the stream is armed, counts the rows of a new one from 0.
  void begin_anew(const change::Setting& setting);
  void prune_vocabulary();

  /// The constructor's arguments are not among the fields: read into a state made with them.
  template <class Archive>
  void fields(Archive& archive) {
    archive(bookmark, rows, windows, alarms, is_learning, vocabulary, clock, stream, silence,
            flagger);
    archive.require(stream.fits(schema) && flagger.fits(schema));
  }

  Schema schema;
  ChangeOptions options;
  std::string bookmark;
  std::uint64_t rows = 0;
  std::uint64_t windows = 0;
  std::uint64_t alarms = 0;
  /// Whether the last rows were known to be good.
  bool is_learning = false;
  change::Vocabulary vocabulary;
  change::Clock clock;
  change::Stream stream;
  change::Silence silence;
  change::Flagger flagger;
  /// Those of the last update. They are not saved.
  std::vector<Check> checks;
};

}  // namespace densketch
