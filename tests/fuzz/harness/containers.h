// Classes that reach the harness's memory, for generators/spellings.py.
#include <memory>
#include <span>
#include <vector>

// Gives a vector the memory at `lent`, with the contents that it has.
inline void *lent;
template <typename T> struct lending_allocator {
  using value_type = T;
  T *allocate(std::size_t) { return static_cast<T *>(lent); }
  void deallocate(T *, std::size_t) {}
  void construct(T *) {}
};
template <typename T> using lent_vector = std::vector<T, lending_allocator<T>>;
template <typename T> lent_vector<T> vector_at(const T *start) {
  lent = const_cast<T *>(start);
  return lent_vector<T>(1);
}

struct keeper {
  void operator()(const void *) const {}
};
template <typename T> using lent_array = std::unique_ptr<T[], keeper>;

template <typename T> struct open_view {
  T *start;
  T &operator[](long index) const { return start[index]; }
  T *data() const { return start; }
};

template <typename T> class closed_view {
public:
  explicit closed_view(T *start) : start(start) {}
  T &operator[](long index) const { return start[index]; }
  T *data() const { return start; }

private:
  T *start;
};
