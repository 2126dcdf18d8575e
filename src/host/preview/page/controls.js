// The panel's controls, built from the server's table of keys.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const idOf = ({table, name, key}) => [table, name, key].filter(Boolean).join('.');

const kTitles = {
  render: 'Camera',
  camera: 'Lens'
};

const rounded = (number) => Number(number.toPrecision(3));

// Between a value and a share of the slider. Wide ranges get more room at their low end.
function scaleOf({least, most, unit, isBearing, isWhole}) {
  if (isBearing)
    return {share: (value) => (((value % 360) + 360) % 360) / 360, value: (share) => Math.round(360 * share)};
  const tidy = isWhole ? Math.round : rounded;
  if (least > 0 && most > 50 * least) {
    return {
      share: (value) => Math.log(value / least) / Math.log(most / least),
      value: (share) => tidy(least * (most / least) ** share)
    };
  }
  const bend = least === 0 && most > 10 && unit !== 'degrees' ? 2 : 1;
  return {
    share: (value) => ((value - least) / (most - least)) ** (1 / bend),
    value: (share) => tidy(least + (most - least) * share ** bend),
  };
}

// What is not a number goes to the server as it was typed, for the server to refuse.
const typed = (text) => (text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : text);

function numberFields(spec, id, change) {
  const boxes = Array.from(
      {length: spec.count},
      (_, i) => element(
          'input', {type: 'text', inputMode: 'decimal', placeholder: 'auto', ariaLabel: `${id}, value ${i + 1}`}));
  boxes[0].id = id;
  const commit = () => {
    const values = boxes.map((box) => typed(box.value));
    change(values.every((value) => value === '') ? null : spec.count > 1 ? values : values[0]);
  };
  for (const box of boxes) box.onchange = commit;
  const fill = (value) => boxes.forEach((box, i) => {
    if (box !== document.activeElement) box.value = [value].flat()[i] ?? '';
  });
  if (spec.count > 1) return {parts: [element('span', {className: 'wide'}, ...boxes)], fill};

  const scale = scaleOf(spec);
  const slider =
      element('input', {type: 'range', id: `${id}.slider`, min: 0, max: 1, step: 0.005, value: 0, ariaLabel: id});
  slider.oninput = () => {
    slider.ariaValueText = boxes[0].value = scale.value(Number(slider.value));
    commit();
  };
  return {
    parts: [slider, boxes[0]],
    fill(value) {
      fill(value);
      if (value !== null && slider !== document.activeElement) slider.value = scale.share(value);
      slider.ariaValueText = value ?? 'auto';
    },
  };
}

function fieldsOf(spec, id, change) {
  if (spec.choices.length > 0) {
    const options = spec.choices.map((choice) => new Option(choice));
    if (spec.key !== 'type') options.unshift(new Option('auto', ''));
    const list = element('select', {id, className: 'wide', onchange: () => change(list.value || null)}, ...options);
    return {parts: [list], fill: (value) => (list.value = value ?? '')};
  }
  if (typeof spec.value !== 'boolean') return numberFields(spec, id, change);
  const box = element('input', {id, type: 'checkbox', className: 'wide', onchange: () => change(box.checked)});
  return {parts: [box], fill: (value) => (box.checked = value)};
}

export class Panel {
  #root;
  #edit;
  #layout = '';
  #rows = new Map();

  // `edit` is given a control's table, name, key and new value, and its description.
  constructor(root, edit) {
    this.#root = root;
    this.#edit = edit;
  }

  show(groups) {
    const layout =
        JSON.stringify(groups.map(({table, name, controls}) => [table, name, controls.map((spec) => spec.help)]));
    if (layout !== this.#layout) this.#build(groups);
    this.#layout = layout;
    for (const {table, name, controls} of groups) {
      for (const spec of controls) {
        const row = this.#rows.get(idOf({table, name, key: spec.key}));
        if (row.message.textContent === '') row.fill(spec.value);
        row.unit.textContent = spec.isKeyed ? 'keyed' : spec.unit.replace('degrees', '°');
        row.line.classList.toggle('unset', spec.value === null);
      }
    }
  }

  // Returns whether there is such a control.
  complain(id, text) {
    const row = this.#rows.get(id);
    if (!row) return false;
    row.message.textContent = text;
    row.line.classList.toggle('refused', text !== '');
    return true;
  }

  forget() {
    for (const id of this.#rows.keys()) this.complain(id, '');
  }

  #build(groups) {
    const focused = document.activeElement.id;
    this.#rows.clear();
    this.#root.replaceChildren(...groups.map(({table, name, controls}) => {
      const title = kTitles[table] ?? table[0].toUpperCase() + table.slice(1) + (name ? `: ${name}` : '');
      return element(
          'details', {open: true}, element('summary', {}, title),
          ...controls.map((spec) => this.#row({table, name, key: spec.key}, spec)));
    }));
    document.getElementById(focused)?.focus();
  }

  #row(place, spec) {
    const id = idOf(place);
    const {parts, fill} = fieldsOf(spec, id, (value) => this.#edit({...place, value}, spec));
    const unit = element('span', {className: 'unit'});
    const message = element('span', {className: 'message', id: `${id}.message`, role: 'alert'});
    const range = spec.most > spec.least && !spec.isBearing ? ` From ${spec.least} to ${spec.most} ${spec.unit}` : '';
    const line = element(
        'div', {className: 'control', title: spec.help.replaceAll('`', '') + range},
        element('label', {htmlFor: id}, spec.key), ...parts, unit, message);
    this.#rows.set(id, {line, fill, unit, message});
    return line;
  }
}
