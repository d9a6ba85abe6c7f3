#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "densketch/change_options.h"
#include "densketch/event.h"
#include "densketch/sketch.h"

namespace densketch {

/// Watches a stream, in fixed memory, for changes in its distribution.
///
/// Bad input throws `Error` and leaves the detector as it was. Events do not depend on how the rows
/// are cut into batches, nor on the threads.
class ChangeDetector {
 public:
  explicit ChangeDetector(Schema schema, const ChangeOptions& options = {});
  ChangeDetector(ChangeDetector&& other) noexcept;
  ChangeDetector& operator=(ChangeDetector&& other) noexcept;
  ~ChangeDetector();

  /// Returns the events that these rows raise. The rows may not have weights.
  std::vector<Event> update(const Batch& rows, std::span<const TextColumn> texts = {});
  /// Says that a live feed has given no row for so many seconds.
  std::vector<Event> idle(double seconds);

  /// Takes rows that are known to be good, and raises nothing. Call `restart` after the last.
  void learn(const Batch& rows, std::span<const TextColumn> texts = {});
  /// The same from a sketch of the same columns, for a detector that has seen no rows. It restarts.
  void learn(const Sketch& reference);
  /// Takes all so far as normal, ends any warm-up, and counts the rows of a new stream from 0.
  void restart();

  /// The checks that the last `update` made.
  std::span<const Check> checks() const;
  ChangeStatus status() const;
  const Schema& schema() const;
  const ChangeOptions& options() const;
  /// The window must stay as it is, and pairs that have been chosen do.
  void set_options(const ChangeOptions& options);

  /// Kept with the state, for a caller to note how far it has read.
  const std::string& bookmark() const;
  void set_bookmark(std::string bookmark);

  /// The whole state, which holds some real rows. `save` replaces the file atomically.
  std::string to_bytes() const;
  static ChangeDetector from_bytes(std::string_view bytes);
  /// Whether a .dsk file's bytes are those of a detector, and not of a sketch.
  static bool is_in(std::string_view bytes);
  void save(const std::filesystem::path& path) const;
  static ChangeDetector load(const std::filesystem::path& path);

 private:
  struct State;
  explicit ChangeDetector(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace densketch
