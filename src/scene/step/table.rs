//! The keys of a `[[step]]`.

use super::Step;
use crate::base::limits;
use crate::scene::schema::{Field, Slot, Table, field};
use crate::scene::tables::POSITION_STEP;

impl Table for Step {
    fn fields(&mut self) -> Vec<Field<'_>> {
        let has_choices = !self.choices.is_empty();
        let setup = &mut self.setup;
        vec![
            field("text", Slot::Prose(&mut self.text.text), ""),
            field("formula", Slot::Line(&mut self.formula), ""),
            field("task", Slot::Prose(&mut self.task.text), ""),
            field("set", Slot::Lines(&mut setup.set), ""),
            field("tab", Slot::Choice(&mut setup.tab), ""),
            field("select", Slot::Line(&mut setup.select), ""),
            field("probe", Slot::Line(&mut setup.probe), ""),
            field("probe_offset", Slot::Vector(&mut setup.probe_offset, POSITION_STEP), ""),
            field("compare", Slot::Line(&mut setup.compare), ""),
            field("until", Slot::Lines(&mut self.until), ""),
            field("probed", Slot::Line(&mut self.probed), ""),
            field("probed_part", Slot::Choice(&mut self.probed_part), ""),
            field("choices", Slot::Lines(&mut self.choices), ""),
            field("answer", Slot::Count(&mut self.answer, 0..=limits::CHOICES as u32), "").required_if(has_choices),
            field("answer_between", Slot::Interval(&mut self.answer_between), ""),
            field("repairs_glsl", Slot::Flag(&mut self.repairs_glsl), ""),
            field("hint", Slot::Prose(&mut self.hint.text), ""),
            field("explanation", Slot::Prose(&mut self.explanation.text), ""),
            field("text_zh", Slot::Prose(&mut self.text.chinese), ""),
            field("task_zh", Slot::Prose(&mut self.task.chinese), ""),
            field("choices_zh", Slot::Lines(&mut self.chinese_choices), ""),
            field("hint_zh", Slot::Prose(&mut self.hint.chinese), ""),
            field("explanation_zh", Slot::Prose(&mut self.explanation.chinese), ""),
        ]
    }

    fn defaults(&self) -> Box<dyn Table> {
        Box::new(Self::default())
    }
}
