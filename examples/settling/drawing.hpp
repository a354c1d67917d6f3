#pragma once

#include <algorithm>
#include <ostream>
#include <vector>

namespace settling {

/// A sphere as seen from the front of a box of width 1.
struct Disc {
  float across;
  float up;
  float depth;  // 0 at the front, 1 at the back
  float radius;
  int contacts;
};

/// Writes an SVG in which spheres go from blue to red with their number of contacts.
inline void draw(std::ostream& out, std::vector<Disc> discs) {
  std::stable_sort(discs.begin(), discs.end(),
                   [](const Disc& a, const Disc& b) { return a.depth > b.depth; });
  float height = 0;
  for (const Disc& disc : discs) height = std::max(height, disc.up + disc.radius + 0.03F);

  out << "<svg xmlns='http://www.w3.org/2000/svg' width='900' viewBox='-0.02 0 1.04 "
      << height + 0.02F << "'>\n<title>Settled spheres, redder with more contacts</title>\n"
      << "<radialGradient id='shine' cx='0.35' cy='0.3' r='0.75'>"
      << "<stop stop-color='white' stop-opacity='0.6'/><stop offset='0.5' stop-opacity='0'/>"
      << "<stop offset='1' stop-opacity='0.55'/></radialGradient>\n"
      << "<path d='M0 0V" << height
      << "H1V0' fill='#f4f4f4' stroke='#333' stroke-width='0.006'/>\n";
  for (const Disc& disc : discs) {
    const auto circle = [&]() -> std::ostream& {
      return out << "<circle cx='" << disc.across << "' cy='" << height - disc.up << "' r='"
                 << disc.radius << "' fill='";
    };
    circle() << "hsl(" << 240 - 24 * std::min(disc.contacts, 10) << ",70%,"
             << static_cast<int>(60 - 30 * disc.depth) << "%)'/>";
    circle() << "url(#shine)'/>\n";
  }
  out << "</svg>\n";
}

}  // namespace settling
