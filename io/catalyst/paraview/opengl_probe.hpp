#pragma once

namespace scree::io::insitu {

// Whether DISPLAY answers, and has the OpenGL that ParaView needs. ParaView would abort instead.
bool display_can_render();

}  // namespace scree::io::insitu
