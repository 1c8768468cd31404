#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "engine/session/session.hpp"
#include "workloads/life/model/clip.hpp"

namespace warpscope::life {

// The pencil, the selection and the paste. Its commands run on the session's thread, and apply to every pane. They
// throw BadInput, and then change nothing. Any thread may call state() and take_copied().
class Editor {
 public:
  struct State {
    int ink = 1;
    Region selection;
    std::shared_ptr<const Clip> paste;  // that waits to be put down
    Region live;                        // as find_live() last saw it
  };

  [[nodiscard]] State state() const;
  // The RLE of the last copy, once.
  [[nodiscard]] std::optional<std::string> take_copied();

  void set_ink(int state);
  void pick(Session& session, Point cell);
  // A stroke that starts on a cell in the ink's state erases.
  void draw(Session& session, Point from, Point to, bool starts);

  void select(Session& session, const Region& region);
  void select_all(Session& session);
  void shrink_selection(Session& session);
  // Drops the paste, or else the selection.
  void escape();
  void drop_all();
  void find_live(Session& session);

  void copy(Session& session);
  void cut(Session& session);
  void clear(Session& session);
  void fill(Session& session, double density);
  // The paste if there is one, or else the selection.
  void turn(Session& session, Turn turn);

  // A selection that was rotated turns back, or on again, with its cells.
  void undo(Session& session);
  void redo(Session& session);

  void begin_paste(Session& session, std::string_view text);
  void put_paste(Session& session, Point corner);

 private:
  struct Rotation {
    Region from;
    Region to;
  };

  template <class Change>
  void publish(const Change& change);
  [[nodiscard]] Region selected() const;

  mutable std::mutex mutex_;
  State state_;  // only the session's thread writes it, so that one reads it with no lock
  std::optional<std::string> copied_;
  std::map<std::int64_t, Rotation> rotations_;  // by the edition that each made
  int stroke_state_ = 1;
  std::int64_t fills_ = 0;
};

// The smallest region that holds both cells.
Region spanned_by(Point first, Point second);

// The text is a generation, or a distance from the present one with its sign.
void go_to_generation(Session& session, std::string_view text);

// Starts again from the pattern in the text, as from a file.
void open_clipboard(Session& session, std::string_view text);
// Starts again, paused, on an empty board of the same kind and rule.
void open_empty(Session& session);

}  // namespace warpscope::life
