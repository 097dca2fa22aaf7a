#include "debugger/wording.h"

#include "theme/shortening.h"

#include <QLabel>
#include <QStyle>

#include <array>

namespace devs::gui {

QString timeText(const Network& network, Ticks time) {
  const bool showsClock = network.calendar().hasUnit() && time < tooFar;
  return showsClock ? QString::fromStdString(network.calendar().format(network.resolution().units(time)))
                    : ticksText(network, time);
}

QString ticksText(const Network& network, Ticks time) {
  return time == tooFar ? QObject::tr("beyond the last tick")
                        : QString::fromStdString(network.resolution().format(time));
}

QString momentText(const Network& network, Moment moment) {
  return QObject::tr("%1, round %2").arg(timeText(network, moment.time)).arg(moment.round);
}

QString pathText(const Network& network, ComponentId component) {
  return QString::fromStdString(network.path(component));
}

QString valueText(const Value& value) {
  constexpr qsizetype longest = 600;
  QString text = shortenTo(QString::fromStdString(toText(value)), longest);
  return text.replace('\n', "⏎").replace('\t', ' ');
}

QString roughCount(double count) {
  if (count < 1e3) {
    return QString::number(count, 'f', count < 10 ? 1 : 0);
  }
  return count < 1e6 ? QString::number(count / 1e3, 'f', 1) + " k" : QString::number(count / 1e6, 'f', 1) + " M";
}

QString kindText(TransitionKind kind) {
  return std::array{"internal", "external", "confluent"}.at(static_cast<std::size_t>(kind));
}

Role kindRole(TransitionKind kind) {
  return std::array{Role::Internal, Role::External, Role::Confluent}.at(static_cast<std::size_t>(kind));
}

QLabel* plainLabel(const QString& objectName, const char* tone) {
  auto* label = new QLabel;
  label->setObjectName(objectName);
  label->setTextFormat(Qt::PlainText);
  label->setProperty("tone", tone);
  return label;
}

void markInvalid(QWidget* field, bool invalid) {
  field->setProperty("invalid", invalid);
  field->style()->polish(field);
}

} // namespace devs::gui
